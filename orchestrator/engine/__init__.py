"""One trial, and the schedule that runs them all."""
