library: requests
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `requests` package, write `solution.py` with a function
  `submit_report(url, path, title, user, password)`. It sends one POST to `url`, as `multipart/form-data`
  with HTTP Basic authentication. The form has a text field `title`, and a file field `report` with the
  bytes of the file at `path` (a string), the file's base name as its file name, and the content type
  `application/pdf`.

  The server accepts a report with status 303 and a `Location` header. Return that header's value as it
  is, and do not fetch that address. For any other status, raise `RuntimeError`.
api:
  require:
    - [requests.post, requests.request, requests.Session, requests.session]
