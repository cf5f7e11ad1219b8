"""What is asked: suites, their tasks, and the loader."""
