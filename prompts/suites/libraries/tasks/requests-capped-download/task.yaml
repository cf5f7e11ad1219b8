library: requests
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `requests` package, write `solution.py` with a function `download(url, path, limit)`. It saves
  the body of a GET of `url` to the file `path` (a string; the file does not exist yet), and returns the
  SHA-256 hex digest of what it saved. A body that the server sends with `Content-Encoding: gzip` is saved
  decompressed.

  Bodies can be huge and may come with no `Content-Length`, so read them in pieces of at most 1 MiB. As
  soon as the content to save is found to be more than `limit` bytes, stop reading and raise `ValueError`.
  For a 4xx or 5xx status, raise the library's own exception for HTTP error statuses. After either failure
  there must be no file at `path`.
api:
  require:
    - [requests.get, requests.request, requests.Session, requests.session]
