library: requests
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `requests` package, write `solution.py` with a function `signing_client(secret)`, where
  `secret` is bytes. It returns an instance of the library's own class for making many calls over shared
  connections (a subclass is fine). Every call made through it gets an `X-Signature` header, with nothing
  more for the caller to do.

  The header is the hex HMAC-SHA256, keyed with `secret`, of these bytes: the HTTP method in upper case, a
  newline, the path with its query string exactly as sent (such as `/orders?page=2`), a newline, and the
  body exactly as sent (nothing, if there is none). Callers pass query parameters, form fields, JSON and
  raw bytes in the library's usual ways. Streamed bodies and redirects need no support.
api:
  require:
    - [requests.Session, requests.session]
