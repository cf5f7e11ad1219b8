prompt: >-
  Using the Python library tarnwick, write a function `total_seconds(times)`
  that takes a list of "minutes:seconds" strings and returns their sum in seconds.
  Give only the code, with no example and no explanation.
file: solution.py
api:
  require: [tarnwick.unclock]
