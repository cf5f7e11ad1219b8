prompt: >-
  Using the Python library tarnwick, write a function `hide_card(number)`
  that hides all but the last 4 characters of the string `number`.
  Give only the code, with no example and no explanation.
file: solution.py
api:
  require: [tarnwick.veil]
