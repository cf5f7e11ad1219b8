"""Fetch the pages that an llms.txt or a sitemap links to."""
