"""The run's git repository, which stores the code that each trial wrote."""
