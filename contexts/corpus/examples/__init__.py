"""Find the code examples of a page, and the imports and earlier code that each needs."""
