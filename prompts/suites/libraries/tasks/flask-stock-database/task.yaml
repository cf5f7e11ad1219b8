library: flask
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using Flask, write `solution.py` with a function `create_app(connect)` that returns a new application.
  `connect()` opens a new `sqlite3` connection to a database that has the table
  `stock (item TEXT PRIMARY KEY, amount INTEGER)`.

  - `GET /stock/ITEM` answers with the JSON `{"item": ITEM, "amount": AMOUNT}`, or 404.
  - `GET /health` answers 200, and opens no connection.
  - The application has a command for the `flask` command line, `restock ITEM AMOUNT`. It adds the whole
    number `AMOUNT` to the item's amount (a new item starts at 0), commits, and prints only the new
    amount.

  Creating the application opens no connection. A request or a command opens at most one, and it is closed
  when that request or command ends, even if it ends in an exception.
api:
  require:
    - flask.Flask
