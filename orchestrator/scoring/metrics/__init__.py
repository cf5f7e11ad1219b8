"""A file for each metric in `prompts/metrics.py`. One that cannot measure raises ScoringError."""
