"""Rewrite the descriptions of an llms.txt from failed trials, and measure the gain on unseen tasks."""
