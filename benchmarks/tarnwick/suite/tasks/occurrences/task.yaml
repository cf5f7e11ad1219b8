prompt: >-
  Using the Python library tarnwick, write a function `occurrences(words, wanted)`
  that returns how often `wanted` occurs in the list `words`.
file: solution.py
api:
  require: [tarnwick.Scoreboard]
