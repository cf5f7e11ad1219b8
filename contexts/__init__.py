"""What the assistant may know: corpora, and the ways of handing them over."""
