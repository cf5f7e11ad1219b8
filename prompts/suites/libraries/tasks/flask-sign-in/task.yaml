library: flask
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using Flask, write `solution.py` with a function `create_app(secret, passwords)` that returns a new
  application. `passwords` maps user names to passwords. Who is signed in is kept only in Flask's own
  signed cookie, signed with the string `secret`. That cookie is named `shop`, has `SameSite=Strict`, and
  expires 30 minutes after it is set. The site is served over plain HTTP.

  - `POST /login` takes the form fields `user` and `password`. If they match, it signs the user in and
    redirects to `/account`. Otherwise it answers 401.
  - `GET /account` answers with the HTML `<h1>Hello, USER</h1>`, where the name is HTML-escaped. If nobody
    is signed in, it answers 401.
  - `POST /logout` signs the user out, and answers 204.
api:
  require:
    - flask.Flask
    - flask.session
