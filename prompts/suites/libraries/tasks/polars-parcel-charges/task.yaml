library: polars
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using Polars, write `solution.py` with a function `charges(path, rates, fallback)`. `path` (a string) is
  a Parquet file of parcels with the columns `customer` (string), `country` (string) and `kilos`
  (integer), none of them null. `rates` is a non-empty dict from a country to its price per kilo in whole
  cents. A country that is not in it costs `fallback` cents per kilo.

  Return a Polars DataFrame with the file's rows in the file's order, and two more integer columns at the
  end: `cents`, the parcel's price, and `so_far`, the total price of that customer's parcels up to and
  including this row. Do the work in Polars, not in Python loops over rows.
api:
  require:
    - [polars.read_parquet, polars.scan_parquet]
    - - polars.Expr.cum_sum
      - polars.cum_sum
      - polars.Series.cum_sum
      - polars.col
      - polars.sql
      - polars.SQLContext
      - polars.DataFrame.sql
      - polars.LazyFrame.sql
