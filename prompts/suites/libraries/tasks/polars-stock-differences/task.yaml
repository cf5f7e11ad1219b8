library: polars
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using Polars, write `solution.py` with a function `differences(books_path, shelves_path)`. Both are
  paths (strings) of Parquet files with the columns `item` (string), `batch` (string) and `units`
  (integer). Only `batch` can be null, which means loose stock: an item's loose stock in one file is the
  same stock as its loose stock in the other. No pair of item and batch is in a file twice.

  Return a Polars DataFrame with the columns `item`, `batch`, `books` and `shelves`, in that order. The
  last two are the units in each file, 0 where that file lacks the pair. Keep only the pairs where they
  differ. Sort by `item` and then `batch`, with an item's loose stock last. Do the work in Polars, not in
  Python loops over rows.
api:
  require:
    - [polars.read_parquet, polars.scan_parquet]
    - - polars.DataFrame.join
      - polars.LazyFrame.join
      - polars.concat
      - polars.col
      - polars.sql
      - polars.SQLContext
