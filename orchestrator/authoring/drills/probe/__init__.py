"""Code that runs inside the library's environment. `recorded.*` is also copied into each generated suite."""
