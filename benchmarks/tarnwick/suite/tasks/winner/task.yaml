prompt: >-
  Using the Python library tarnwick, write a function `winner(votes)`
  that takes a list of names and returns the most frequent one.
  Give only the code, with no example and no explanation.
file: solution.py
api:
  require: [tarnwick.Scoreboard]
