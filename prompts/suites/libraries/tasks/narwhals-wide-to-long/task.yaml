library: narwhals
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `narwhals` package, write `solution.py` with a function `lengthen(readings)`. `readings` has a
  text column `station`, one or more float columns whose names start with `temp_`, such as `temp_jan`, and
  maybe other columns, which are to be ignored. Return a frame with a row for each temperature that is not
  missing, and the columns `station`, `month` (the column's name without `temp_`) and `celsius`. Sort it
  by station and then month, both alphabetically.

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
    - - narwhals.DataFrame.unpivot
      - narwhals.LazyFrame.unpivot
      - narwhals.concat
      - narwhals.stable.v1.concat
      - narwhals.stable.v2.concat
  forbid: [narwhals.DataFrame.to_pandas, narwhals.DataFrame.to_polars, narwhals.DataFrame.to_arrow]
