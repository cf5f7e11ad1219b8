"""Our own small agent: a model and a context, with no vendor's harness."""
