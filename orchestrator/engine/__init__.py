"""One trial, the schedule that runs them all, and the loop over a run's pending trials."""
