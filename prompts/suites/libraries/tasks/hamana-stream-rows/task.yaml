library: hamana
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `hamana` package, write `solution.py` with a generator function `chunks(db_path, sql, size)`.
  `db_path` is the path, as a string, of a SQLite file, and `sql` is a short SELECT statement. Yield the rows of
  its result in order, as lists of `size` rows, of which the last may be shorter. Each row is a dict from column
  name to the value as SQLite gives it. An empty result yields nothing.

  The result may not fit in memory, so run the statement once and fetch its rows only as they are needed. Use
  hamana's own means of reading a result piece by piece, not `sqlite3` or a cursor of your own.
api:
  require:
    - [hamana.connector.db.SQLite, hamana.connector.db.Hamana]
    - hamana.connector.db.SQLite.batch_execute
