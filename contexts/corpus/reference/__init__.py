"""Write an API reference from a package's signatures, types and docstrings."""
