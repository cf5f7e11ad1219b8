prompt: >-
  Using the Python library tarnwick, write a function `unique_slugs(titles)`
  that returns the URL slugs of a list of titles, without duplicates and in the same order.
  Give only the code, with no example and no explanation.
file: solution.py
api:
  require: [tarnwick.hyphenize, tarnwick.winnow]
