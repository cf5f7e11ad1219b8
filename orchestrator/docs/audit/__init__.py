"""`docs audit`: check the examples and the index of a library's docs."""
