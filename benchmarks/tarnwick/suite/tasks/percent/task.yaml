prompt: >-
  Using the Python library tarnwick, write a function `percent(value)`
  that limits the number to the range from 0 to 100.
file: solution.py
api:
  require: [tarnwick.fence]
