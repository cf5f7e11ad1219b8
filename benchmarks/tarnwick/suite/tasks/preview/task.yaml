prompt: >-
  Using the Python library tarnwick, write a function `preview(text)`
  that shortens the text to 10 characters followed by dots.
  Give only the code, with no example and no explanation.
file: solution.py
api:
  require: [tarnwick.snip]
