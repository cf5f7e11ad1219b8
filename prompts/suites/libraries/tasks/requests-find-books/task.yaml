library: requests
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `requests` package, write `solution.py` with a function `find_books(base_url, text, genres)`.
  It sends a GET to `/books` under `base_url` (which has no trailing slash). The query string has `q`, set
  to `text`, and one `genre` for each string in the list `genres`. Both may hold any character.

  The answer is JSON such as `{"books": [{"title": "Emma"}]}`: return the list of titles, in order. If the
  status is 404, return an empty list. For any other 4xx or 5xx status, raise the library's own exception
  for HTTP error statuses.
api:
  require:
    - [requests.get, requests.request, requests.Session, requests.session]
