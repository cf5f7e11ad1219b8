library: pymdown-extensions
pages: [extensions/snippets.md]
prompt: |
  Our docs build includes files from URLs with `--8<-- "http://..."`. One server sends its file a few bytes at a time,
  never pausing long enough to time out, and stalls the build. Using pymdown-extensions, write `solution.py` with
  `make_extension(seconds)`, which returns an extension object for `markdown.Markdown(extensions=[...])`. It includes
  files from URLs. If one URL takes more than `seconds` (a float) in all, it stops downloading, and the conversion
  raises an error instead of leaving the file out. Do this by configuring the library's own extension; write no
  subclass, thread or timer.
file: solution.py
metrics: [api]
api:
  require: [["pymdownx.snippets.SnippetExtension", "pymdownx.snippets.makeExtension"]]
