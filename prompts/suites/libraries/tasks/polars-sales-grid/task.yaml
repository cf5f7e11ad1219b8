library: polars
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using Polars, write `solution.py` with a function `sales_grid(path)`. `path` (a string) is a Parquet
  file of sales with the columns `shop` (string), `sold_on` (date) and `units` (integer), none of them
  null.

  Return a Polars DataFrame with one row for each shop, sorted by shop. Its first column is `shop`. Then
  comes one column for each month that has a sale, oldest first, named like `2026-03`. A cell holds the
  shop's total units in that month, or 0 if it sold nothing. Do the work in Polars, not in Python loops
  over rows.
api:
  require:
    - [polars.read_parquet, polars.scan_parquet]
    - - polars.DataFrame.pivot
      - polars.LazyFrame.pivot
      - polars.col
      - polars.sql
      - polars.SQLContext
      - polars.DataFrame.sql
      - polars.LazyFrame.sql
