"""Which coding assistant, given a library's docs in which way, writes working code."""
