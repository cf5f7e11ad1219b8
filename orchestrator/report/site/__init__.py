"""The static site that `orchestrate publish` writes."""
