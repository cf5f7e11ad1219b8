library: polars
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using Polars, write `solution.py` with a function `weekly_traffic(folder, target)`. Both arguments are
  paths, as strings. `folder` holds `.csv` files with the header `site,day,visitor`, in no order and with
  no empty fields. `day` is written like `2026-03-14`, and the other two are names. Together the files may
  be larger than memory, so build one deferred query over them, and do not load them whole first.

  Write a Parquet file to `target`, with one row for each site and each week in which it had a visit,
  sorted by `site` and then `week`. Its columns, in order, are `site`, `week` (the date of the Monday that
  starts the week), `visits` (the number of rows) and `visitors` (the exact number of distinct visitors).
api:
  require:
    - polars.scan_csv
    - [polars.LazyFrame.sink_parquet, polars.DataFrame.write_parquet]
