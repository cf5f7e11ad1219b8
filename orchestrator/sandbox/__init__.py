"""Run untrusted programs in a sandbox, and build the Python environments that they use."""
