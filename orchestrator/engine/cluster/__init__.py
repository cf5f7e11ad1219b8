"""Trials and scorings on dask.distributed workers, which share no disk with the coordinator."""
