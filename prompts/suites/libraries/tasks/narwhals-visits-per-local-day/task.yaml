library: narwhals
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `narwhals` package, write `solution.py` with a function `per_day(visits, zone)`. `visits` has
  a text column `at` with moments in UTC, written like `31/01/2026 23:30`. `zone` is the name of a time
  zone, such as `"Asia/Tokyo"`. Return a frame with a row for each calendar day in that zone on which
  there was a visit, earliest first. Its columns are `day`, as text like `2026-02-01`, and `visits`, their
  number.

  The input may be a pandas DataFrame, a Polars DataFrame or LazyFrame, or a PyArrow Table, and the result
  is of the same type. Do not convert the data to another dataframe library on the way.
api:
  require:
    - - narwhals.from_native
      - narwhals.narwhalify
      - narwhals.stable.v1.from_native
      - narwhals.stable.v1.narwhalify
      - narwhals.stable.v2.from_native
      - narwhals.stable.v2.narwhalify
    - [narwhals.Expr.dt, narwhals.Series.dt]
  forbid: [narwhals.DataFrame.to_pandas, narwhals.DataFrame.to_polars, narwhals.DataFrame.to_arrow]
