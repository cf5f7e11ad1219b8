library: pymdown-extensions
pages: [extensions/snippets.md]
prompt: |
  We include shared files in our pages with `--8<--`. Using pymdown-extensions, write `solution.py` with `render(text,
  folder, product)`, which turns Markdown into HTML and finds included files in `folder`, a string. In whatever is
  included, at any depth and also when only some lines or a section are, the word `PRODUCT` becomes `product`'s value.
  The page's own text stays as it is. So does the include notation inside included files: some of our files have names
  such as `PRODUCT-notes.md`, in single-line and in block includes. Extend the library at the step that it provides
  for changing included content, and let it tell you which lines are notation; do not parse that yourself.
file: solution.py
metrics: [api]
api:
  require: ["pymdownx.snippets.SnippetPreprocessor.get_syntax_mask"]
