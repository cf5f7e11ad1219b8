library: pixeltable
file: solution.py
metrics: [import, api]
prompt: |
  Using the `pixeltable` package, write `solution.py` with a function `longest(csv_path, city, n)`. The
  CSV file at `csv_path` has a header and the columns `rider`, `city` and `km` (a decimal number). Load
  all of it into a Pixeltable table named `trips`, which replaces any table of that name.

  Then have Pixeltable find the `n` longest trips in `city`, and return them as a list of dicts with the
  keys `"rider"` and `"km"`, longest first. Importing the file must not touch the database.
api:
  require:
    - - pixeltable.create_table
      - pixeltable.io.import_csv
      - pixeltable.io.import_pandas
      - pixeltable.io.import_rows
      - pixeltable.model_base
    - [pixeltable.Query.order_by, pixeltable.Table.order_by]
