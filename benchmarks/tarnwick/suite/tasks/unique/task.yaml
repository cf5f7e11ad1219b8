prompt: >-
  Using the Python library tarnwick, write a function `unique(names)`
  that returns the list without duplicates, in the same order.
  Give only the code, with no example and no explanation.
file: solution.py
api:
  require: [tarnwick.winnow]
