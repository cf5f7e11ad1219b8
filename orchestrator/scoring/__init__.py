"""Score a trial's files: the metrics, and the code that runs them in the sandbox."""
