library: pymdown-extensions
pages: [extensions/blocks/api.md]
prompt: |
  Using pymdown-extensions, write `solution.py` with `render(text, is_known)`, which turns Markdown into HTML and
  supports our own block, `/// ticket | KEY`, closed by `///`. It becomes a `<div data-ticket="KEY">` around its
  Markdown content. If `is_known(KEY)` is false, it is not treated as a block and stays ordinary text. `is_known` is
  slow, and its answer depends on the key alone. When a run of headings stands directly above a rejected block, with
  no blank lines, the parser asks again after every heading. Tell the library that it may reuse the rejection, so that
  the number of calls does not grow with the number of headings. Keep no cache of your own.
file: solution.py
metrics: [api]
api:
  require: ["pymdownx.blocks.block.text_only"]
