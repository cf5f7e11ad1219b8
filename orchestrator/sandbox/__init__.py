"""The suite's environment, and confined processes with a clean home."""
