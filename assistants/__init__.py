"""Who does the work: coding agents that we can launch and record."""
