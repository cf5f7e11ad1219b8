library: hamana
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `hamana` package, write `solution.py` with a function `orders_of(db_path, customer, minimum)`.
  `db_path` is the path, as a string, of a SQLite file with a table
  `orders (id INTEGER, customer TEXT, total REAL)`. Return a pandas DataFrame with the columns `id` and `total`
  for that customer's orders with a total of at least `minimum`, the largest total first.

  `customer` comes from a web form, so pass the values as bound parameters. The function will be called many
  times in one process. Read the database through hamana, not with `sqlite3` or pandas' SQL functions.
api:
  require:
    - hamana.Query
    - - hamana.connector.db.SQLite.execute
      - hamana.connector.db.SQLite.batch_execute
      - hamana.execute
