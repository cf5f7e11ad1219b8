library: pixeltable
file: solution.py
metrics: [import, api]
prompt: |
  Using the `pixeltable` package, write `solution.py` with a function `add_slug(path)`. `path` names an
  existing Pixeltable table with a text column `title`, which is never missing. Give the table a column
  `slug` that Pixeltable fills by itself, for the rows that it has and for all that are inserted later.

  The slug is the title in lower case, with each run of characters other than `a` to `z` and digits
  replaced by one `-`, and with no `-` at either end. Write that rule as a Python function of your own,
  for Pixeltable to call. If the column already exists, `add_slug` does nothing. Importing the file must
  not touch the database.
api:
  require:
    - pixeltable.get_table
    - pixeltable.udf
    # A column added in another way stays empty in the existing rows until it is recomputed.
    - - pixeltable.Table.add_computed_column
      - pixeltable.Table.recompute_columns
      - pixeltable.Query.recompute_columns
      - pixeltable.exprs.ColumnRef.recompute
