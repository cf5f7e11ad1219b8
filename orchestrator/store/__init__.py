"""The run folder: its records, atomic writes and format versions."""
