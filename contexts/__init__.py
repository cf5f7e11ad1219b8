"""Contexts: the ways of giving a library's docs to an assistant, and the code that reads those docs."""
