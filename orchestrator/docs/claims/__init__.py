"""`docs audit --assistant`: test what the docs state against the library."""
