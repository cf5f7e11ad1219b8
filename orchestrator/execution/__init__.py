"""Run a run's pending trials, here or on a cluster, and then merge and report."""
