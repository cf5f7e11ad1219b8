prompt: >-
  Using the Python library tarnwick, write a function `percent(value)`
  that limits the number to the range from 0 to 100.
  Give only the code, with no example and no explanation.
file: solution.py
api:
  require: [tarnwick.fence]
