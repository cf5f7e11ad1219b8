"""Make a study and a suite for a library, from the examples in its docs."""
