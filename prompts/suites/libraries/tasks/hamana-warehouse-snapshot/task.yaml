library: hamana
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `hamana` package, write `solution.py` with a function `snapshot(login, sql, local_path, table)`.
  `login` describes an Oracle database, as a dict with the keys `"server"`, `"port"` (an int), `"service_name"`,
  `"username"` and `"secret"`. Run `sql`, a short SELECT statement, there. Save its rows as a table with the
  name `table` in the SQLite file at `local_path`, a string, and return `True`. The file may not exist yet.

  A snapshot is never overwritten: if the file already has that table, leave it as it is and return `False`.
  The function will be called several times in one process. Have hamana do the reading and the saving, not
  `oracledb` or `sqlite3`.
api:
  require:
    - hamana.connector.db.Oracle
    - [hamana.connect, hamana.connector.db.Hamana]
    - [hamana.connector.db.Oracle.to_sqlite, hamana.Query.to_sqlite, hamana.Query.get_insert_query]
