prompt: >-
  Using the Python library tarnwick, write a function `slug(title)`
  that returns the URL slug of the title.
  Give only the code, with no example and no explanation.
file: solution.py
api:
  require: [tarnwick.hyphenize]
