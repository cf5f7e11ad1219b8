"""The static API checker. It runs in the library's environment, so it uses only the standard library."""
