library: griffe
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `griffe` package, write `solution.py` with a function `outline(text)`. `text` is the content
  of a function's docstring in the NumPy style. Return a dict with:

  - `"summary"`: the docstring's first line
  - `"arguments"`: a dict from the name of each documented parameter to its description
  - `"errors"`: the names of the exceptions that it says are raised, as a list of strings in their order

  A section that is missing gives an empty dict or list. Descriptions have no whitespace around them. Let
  griffe take the sections apart.
api:
  require:
    - - griffe.Docstring.parse
      - griffe.Docstring.parsed
      - griffe.parse_numpy
      - griffe.parse
      - griffe.parse_auto
      - griffe.parsers
