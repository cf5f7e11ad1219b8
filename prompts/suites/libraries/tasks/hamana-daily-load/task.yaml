library: hamana
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `hamana` package, write `solution.py` with a function `load_day(archive_path, csv_path)`. Both
  arguments are strings. The comma-separated file at `csv_path` holds one day's meter readings: the header
  `meter,kwh`, then rows such as `kitchen,12.5`.

  Add its rows to the table `readings` of the SQLite file at `archive_path`, with `kwh` stored as a number.
  Create the file and the table if they do not exist, and keep the rows of earlier days. Return the number of
  rows that the table now has, as an int.

  The function will be called several times in one process, not always with the same archive. Have hamana read
  the file and write the table, not `sqlite3` or pandas' own functions.
api:
  require:
    - [hamana.connect, hamana.connector.db.Hamana]
    - hamana.connector.file.CSV
    - - hamana.connector.file.CSV.to_sqlite
      - hamana.connector.db.SQLite.to_sqlite
      - hamana.Query.to_sqlite
      - hamana.Query.get_insert_query
