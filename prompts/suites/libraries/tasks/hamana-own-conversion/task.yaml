library: hamana
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `hamana` package, write `solution.py` with a function `stock_report(sql_path)`. `sql_path` is the
  path, as a string, of a file with a SELECT statement, which must be used as it is. The statement gives three
  columns of text: `item`; `discount`, such as `"12.5%"`; and `stock`, such as `"40"`, or NULL where it is
  unknown.

  Return hamana's object for that statement, without running it. The caller will run it with a hamana connector
  on a SQLite file. The DataFrame that it then holds must need no further work: `item` as text, `discount` as a
  float fraction (`0.125`), and `stock` as integers, with `-1` where it is unknown.
api:
  require:
    - hamana.Query
    - [hamana.column.NumberColumn, hamana.column.IntegerColumn, hamana.column.Column]
