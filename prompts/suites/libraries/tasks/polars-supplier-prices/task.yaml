library: polars
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using Polars, write `solution.py` with a function `load_prices(path)` that reads a supplier's price list
  and returns a Polars DataFrame. `path` is a string. The file is UTF-8 text with `;` between fields and
  the header `article;price;valid_from`. A line looks like `00420;12,50;31.01.2026`. An unknown price is
  written `n/a`.

  The result has the file's rows in order, and these columns in this order:

  - `line`: an integer that numbers the rows from 1.
  - `article`: a string, with its leading zeros.
  - `price`: a 64-bit float, null where unknown.
  - `valid_from`: a date. The file has day, month and year.
api:
  require:
    - [polars.read_csv, polars.scan_csv]
