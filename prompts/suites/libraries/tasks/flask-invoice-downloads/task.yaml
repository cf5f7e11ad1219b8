library: flask
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using Flask, write `solution.py` with a function `create_app(folder)` that returns a new application.
  `folder` is an absolute path, as a string, and holds files such as `17.pdf`.

  `GET /invoices/NUMBER` answers with the file `NUMBER.pdf` as `application/pdf`. The browser must save
  it, not show it, under the name `invoice-NUMBER.pdf`, and may cache it for 600 seconds. The response has
  an `ETag`, a request with a matching `If-None-Match` gets 304, and a `Range` request gets 206 with that
  part. If `NUMBER` is not a whole number, or there is no such file, the answer is 404.
api:
  require:
    - flask.Flask
