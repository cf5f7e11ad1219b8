library: polars
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using Polars, write `solution.py` with a function `smooth(path)`. `path` (a string) is a Parquet file
  with the columns `sensor` (string), `at` (datetime) and `value` (float), none of them null. The rows are
  in no order, readings come at uneven times, and a sensor has at most one reading at any time.

  Return a Polars DataFrame with those columns and then `average`, sorted by `sensor` and then `at`.
  `average` is the mean of that sensor's readings in the hour that ends at this row's time: this reading
  counts, and one taken exactly an hour earlier does not. It is null when that hour has fewer than two
  readings. Do the work in Polars, not in Python loops over rows.
api:
  require:
    - [polars.read_parquet, polars.scan_parquet]
    - - polars.Expr.rolling_mean_by
      - polars.col
      - polars.DataFrame.rolling
      - polars.LazyFrame.rolling
      - polars.Expr.rolling
      - polars.sql
      - polars.SQLContext
      - polars.DataFrame.sql
      - polars.LazyFrame.sql
