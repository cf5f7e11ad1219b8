library: pixeltable
file: solution.py
metrics: [import, api]
prompt: |
  Using the `pixeltable` package, write `solution.py` with a function `retry(path)`. `path` names an
  existing Pixeltable table with an integer column `id`, and a stored column `summary` that Pixeltable
  computes by calling an unreliable service. Rows were inserted with failures tolerated, so some have no
  summary.

  Have Pixeltable compute `summary` again for the rows where it failed, and for no others, since each call
  costs money. Then return a dict from the `id` of each row that still fails to the error message that
  Pixeltable recorded for it. Importing the file must not touch the database.
api:
  require:
    - pixeltable.get_table
    - - pixeltable.Table.recompute_columns(errors_only=)
      - pixeltable.Table.recompute_columns(where=)
      - pixeltable.Query.recompute_columns
      - pixeltable.exprs.ColumnRef.recompute
