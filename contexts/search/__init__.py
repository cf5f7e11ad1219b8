"""Chunks, embedders and the index behind the search contexts."""
