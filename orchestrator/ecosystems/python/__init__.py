"""Python libraries from PyPI. The code in `probe/` runs in the library's environment, in the sandbox."""
