library: wcwidth
pages: [wcwidth.md]
prompt: |
  Since we upgraded wcwidth, our plain-text reports wrap in new places, such as after the slashes of a path and
  between Chinese characters, and the scripts that read them fail. Using wcwidth, write `solution.py` with
  `lines(text, columns)`, which returns the wrapped lines as a list. It must choose where to break as Python's
  `textwrap` does, so a word that fits on a line of its own moves there whole. Widths are still terminal cells: wide
  characters take two and colour codes none. Use the library's own setting for this; do not split or alter the text
  yourself.
file: solution.py
metrics: [api]
api:
  require: [["wcwidth.wrap(line_break=)", "wcwidth.SequenceTextWrapper(line_break=)"]]
