"""Suites and tasks: their types, their loader, and the shipped suites."""
