library: narwhals
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `narwhals` package, write `solution.py` with a function `balances(ledger)`. `ledger` has the
  columns `account`, `day` (an integer, never repeated within an account) and `amount`, and its rows are
  in no particular order. Return it sorted by account and then day, with two more columns:

  - `balance`: the sum of the account's amounts up to and including that day
  - `recent`: the mean of the account's last three amounts up to and including that day, or of as many as
    there are so far

  The input may be a pandas DataFrame or a Polars DataFrame or LazyFrame, and the result is of the same
  type. A LazyFrame must not be computed, and the data must not be converted to another dataframe library.
api:
  require:
    - - narwhals.from_native
      - narwhals.narwhalify
      - narwhals.stable.v1.from_native
      - narwhals.stable.v1.narwhalify
      - narwhals.stable.v2.from_native
      - narwhals.stable.v2.narwhalify
    - [narwhals.Expr.over, narwhals.Expr.cum_sum, narwhals.DataFrame.join, narwhals.LazyFrame.join]
  forbid: [narwhals.DataFrame.to_pandas, narwhals.DataFrame.to_polars, narwhals.DataFrame.to_arrow]
