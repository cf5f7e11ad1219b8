"""Where the output is kept: the run's git repository."""
