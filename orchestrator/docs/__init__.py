"""The `docs` commands: audit, ablate, fix, optimize, build and search."""
