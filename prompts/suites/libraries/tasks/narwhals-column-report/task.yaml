library: narwhals
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `narwhals` package, write `solution.py` with a function `report(frame)`. It returns a new
  frame with a row for each integer or float column of `frame`, in their order. Its columns are `column`
  (the name), `missing` (how many values are missing) and `mean` (of the others). There is at least one
  such column.

  The input may be a pandas DataFrame, a Polars DataFrame or a PyArrow Table, and the result is of the
  same type. Do not convert the data to another dataframe library on the way. Do not import pandas, Polars
  or PyArrow.
api:
  require:
    - - narwhals.from_native
      - narwhals.narwhalify
      - narwhals.stable.v1.from_native
      - narwhals.stable.v1.narwhalify
      - narwhals.stable.v2.from_native
      - narwhals.stable.v2.narwhalify
  forbid:
    - narwhals.DataFrame.to_pandas
    - narwhals.DataFrame.to_polars
    - narwhals.DataFrame.to_arrow
    - pandas
    - polars
    - pyarrow
