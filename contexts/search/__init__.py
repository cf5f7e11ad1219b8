"""Docs search for the `vectorstore` and `hybrid` contexts: chunking, embeddings and ranking."""
