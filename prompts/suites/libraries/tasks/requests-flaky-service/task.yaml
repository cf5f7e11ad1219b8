library: requests
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `requests` package, write `solution.py` with a function `make_client(attempts)`. It returns an
  instance of the library's own class for making many calls over shared connections (a subclass is fine),
  set up for a flaky service on `http://` or `https://`:

  - A GET or a POST that is answered with 502 or 503 is sent again at once, up to `attempts` tries in all
    (`attempts` is 1 or more).
  - When the tries run out, the caller gets the last response, not an exception.
  - No other status and no other HTTP method is tried again, even if the response has a `Retry-After`
    header.
api:
  require:
    - [requests.Session, requests.session]
