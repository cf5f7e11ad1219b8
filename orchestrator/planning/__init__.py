"""What happens before the first trial: check the study, build its inputs, estimate the cost and ask."""
