"""Convert Markdown, reStructuredText, notebooks and HTML to the Markdown of a corpus."""
