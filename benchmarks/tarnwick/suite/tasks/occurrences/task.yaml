prompt: >-
  Using the Python library tarnwick, write a function `occurrences(words, wanted)`
  that returns how often `wanted` occurs in the list `words`.
  Give only the code, with no example and no explanation.
file: solution.py
api:
  require: [tarnwick.Scoreboard]
