"""Code that runs scripts in the library's environment. It uses only Python 3.9's standard library."""
