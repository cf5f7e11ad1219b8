library: hamana
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `hamana` package, write `solution.py` with a function `revenue_by_region(db_path, csv_path)`. Both
  arguments are strings. The SQLite file at `db_path` has a table `sales (shop_id INTEGER, amount REAL)`. The
  comma-separated file at `csv_path` has the header `shop_id,region` and one row for each shop.

  Bring both into hamana's own in-memory database, and join them there with SQL. Return a dict from each
  region that has sales to the sum of their amounts. Neither file may change, and the function must work when
  it is called again in the same process with other files.
api:
  require:
    - [hamana.connect, hamana.connector.db.Hamana]
    - hamana.connector.file.CSV
    - - hamana.connector.file.CSV.to_sqlite
      - hamana.connector.db.SQLite.to_sqlite
      - hamana.Query.to_sqlite
