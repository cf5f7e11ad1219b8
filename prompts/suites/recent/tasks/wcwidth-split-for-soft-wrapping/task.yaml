library: wcwidth
pages: [wcwidth/linebreak.md]
prompt: |
  Our editor lays out text itself, and needs the pieces between which Unicode allows a new line to start. Using
  wcwidth, write `solution.py` with `pieces(text)`. It returns a list of `(piece, forced)` tuples whose pieces,
  joined, give `text`. `forced` is true if the line must end after that piece, as after a newline, and is always true
  for the last piece. Empty text gives an empty list. One house rule: a hyphen or a soft hyphen gives no chance to
  wrap, so that `well-known` stays whole. Take the rules, the house rule too, from the library; do not examine
  characters yourself.
file: solution.py
metrics: [api]
api:
  require: ["wcwidth.iter_line_breaks(hyphens=)"]
