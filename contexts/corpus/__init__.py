"""Read a library's docs from the web, a folder or a package into a corpus of Markdown pages."""
