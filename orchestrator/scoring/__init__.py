"""The metrics, and the probe that runs inside the suite's environment."""
