library: pymdown-extensions
pages: [extensions/blocks/plugins/caption.md]
prompt: |
  The authors of our German manual retype "Abb. 3" in their links whenever figures move. Using pymdown-extensions,
  write `solution.py` with `make_extension()`, which returns an extension object for
  `markdown.Markdown(extensions=[...])`. With it, `/// figure-caption` blocks are numbered automatically as `Abbildung
  1:`, `Abbildung 2:` and so on, and `/// table-caption` blocks as `Tabelle 1:`. An empty link to the id of one, such
  as `[](#pump)`, must read `Abb. 2` or `Tab. 1`, with the number of its target, even if the target comes later. Links
  that have text keep it. Do this by configuring the library's own extension; write no subclass or processor.
file: solution.py
metrics: [api]
api:
  require: [["pymdownx.blocks.caption.CaptionExtension", "pymdownx.blocks.caption.makeExtension"]]
