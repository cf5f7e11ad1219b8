library: narwhals
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `narwhals` package, write `solution.py` with a function `revenue(sales)`. `sales` has the
  columns `region`, `customer`, `units` and `price` (of one unit), with no missing values. Return a frame
  with a row for each region and the columns `region`, `revenue` (the sum of units times price) and
  `customers` (how many different ones it has), with the highest revenue first.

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
    - [narwhals.DataFrame.group_by, narwhals.LazyFrame.group_by, narwhals.Expr.over]
  forbid: [narwhals.DataFrame.to_pandas, narwhals.DataFrame.to_polars, narwhals.DataFrame.to_arrow]
