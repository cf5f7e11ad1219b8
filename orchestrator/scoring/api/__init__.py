"""The static API check: compare what Python code uses with the installed library, without running it."""
