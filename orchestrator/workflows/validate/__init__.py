"""Prove that a suite's tasks tell right solutions from wrong ones."""
