"""A library's docs as Markdown pages, from whichever source."""
