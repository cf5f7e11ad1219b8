"""Turn Python examples and tests into drafts of tasks."""
