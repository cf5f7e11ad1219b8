"""Make a study and a suite for a library, from what its examples and tests do."""
