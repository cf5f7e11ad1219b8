library: narwhals
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `narwhals` package, write `solution.py` with a function `priced(orders, prices)`. `orders` has
  the columns `id`, `product` and `placed` (a datetime). `prices` has `product`, `since` (a datetime) and
  `price`: from that moment on, the product costs that much. Neither is sorted.

  Return a frame with the columns `id` and `price`, sorted by `id`: each order, with the price that its
  product had when it was placed, or a missing value if it had none yet.

  The inputs are both pandas DataFrames or both Polars DataFrames, and the result is of the same type. Do
  not convert the data to another dataframe library on the way.
api:
  require:
    - - narwhals.from_native
      - narwhals.narwhalify
      - narwhals.stable.v1.from_native
      - narwhals.stable.v1.narwhalify
      - narwhals.stable.v2.from_native
      - narwhals.stable.v2.narwhalify
    - - narwhals.DataFrame.join_asof
      - narwhals.LazyFrame.join_asof
      - narwhals.DataFrame.join
      - narwhals.LazyFrame.join
      - narwhals.DataFrame.sort
      - narwhals.LazyFrame.sort
  forbid: [narwhals.DataFrame.to_pandas, narwhals.DataFrame.to_polars, narwhals.DataFrame.to_arrow]
