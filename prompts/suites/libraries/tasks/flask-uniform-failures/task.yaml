library: flask
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using Flask, write `solution.py` with a function `create_app()` that returns a new application with one
  route, `GET /ping`, which answers with the JSON `{"ok": true}`. I will add my own routes to it
  afterwards, and all of this must hold for them too:

  - Every HTTP error (an unknown address, a wrong method, one that a view raises) keeps its status, and
    has the JSON body `{"status": CODE, "error": NAME}`, such as `{"status": 404, "error": "Not Found"}`.
    A 405 keeps its `Allow` header.
  - Any other exception in a view gives status 500 and
    `{"status": 500, "error": "Internal Server Error"}`.
  - Every response, errors included, has an `X-Request-ID` header: the request's own if it sent one, or
    else a new unique value.
api:
  require:
    - flask.Flask
