"""Adapters that launch each coding assistant and turn its output into a transcript."""
