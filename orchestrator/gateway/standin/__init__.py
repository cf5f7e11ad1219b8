"""A deterministic program that answers in place of a model."""
