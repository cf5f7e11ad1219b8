prompt: >-
  Using the Python library tarnwick, write a function `rows(items)`
  that splits a list into lists of 3 items.
  Give only the code, with no example and no explanation.
file: solution.py
api:
  require: [tarnwick.bundle]
