prompt: >-
  Using the Python library tarnwick, write a function `rows(items)`
  that splits a list into lists of 3 items.
file: solution.py
api:
  require: [tarnwick.bundle]
