library: narwhals
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `narwhals` package, write `solution.py` with a function `latest(path, library)`. `path` is the
  path (a string) of a Parquet file with the columns `device`, `n` and `status`. Its rows are in no
  particular order, and `n` is an integer that is never repeated for a device. `library` is `"pandas"`,
  `"polars"` or `"pyarrow"`.

  Read the file through narwhals with that library, and return the row with the highest `n` of each
  device, with all three columns, sorted by device. The result is a pandas DataFrame, a Polars DataFrame
  or a PyArrow Table, as `library` says. Do not import those libraries yourself.
api:
  require:
    - - narwhals.read_parquet
      - narwhals.scan_parquet
      - narwhals.stable.v1.read_parquet
      - narwhals.stable.v1.scan_parquet
      - narwhals.stable.v2.read_parquet
      - narwhals.stable.v2.scan_parquet
  forbid: [pandas, polars, pyarrow]
