prompt: >-
  Using the Python library tarnwick, write a function `slug(title)`
  that returns the URL slug of the title.
file: solution.py
api:
  require: [tarnwick.hyphenize]
