library: flask
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using Flask, write `solution.py` with a function `create_app()` that returns a new application with no
  routes of its own. I will add views that return dicts and lists, or call Flask's helper for JSON
  responses. In all of those responses, at any depth:

  - A `datetime` or a `date` is written in ISO 8601, as its `isoformat()` gives it.
  - A `set` is written as a sorted array.
  - Keys stay in the order in which the view put them.
  - Text outside ASCII is written as UTF-8, not as `\u` escapes.
  - A `Decimal`, a `UUID` and a dataclass are still written as Flask writes them by default.
api:
  require:
    - flask.Flask
