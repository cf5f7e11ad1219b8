"""Intervals, paired comparisons and failure causes: pure functions over records."""
