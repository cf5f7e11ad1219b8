library: narwhals
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `narwhals` package, write `solution.py` with a function `tidy(contacts)`. `contacts` has the
  text columns `email` and `phone`. Return a frame with the rows in their order, and these columns:

  - `email`: in lower case, without whitespace around it. Rows with a missing email are dropped.
  - `phone`: only its digits. It is never missing.
  - `kind`: `"staff"` if the tidied email ends in `@example.org`, else `"guest"`.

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
    - [narwhals.Expr.str, narwhals.Series.str]
  forbid: [narwhals.DataFrame.to_pandas, narwhals.DataFrame.to_polars, narwhals.DataFrame.to_arrow]
