"""`docs ablate`: take passages out of the docs, and measure what that does."""
