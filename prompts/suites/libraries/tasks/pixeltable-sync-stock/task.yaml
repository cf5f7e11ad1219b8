library: pixeltable
file: solution.py
metrics: [import, api]
prompt: |
  Using the `pixeltable` package, write `solution.py` with a function `sync(path, counts)`. `path` names
  an existing Pixeltable table with the columns `sku` (text, the primary key) and `quantity` (an integer).
  `counts` is a dict from SKU to quantity, and is not empty.

  Set the quantity of each SKU that the table has, and add a row for each that it lacks. Then remove every
  row whose quantity is 0, and return how many rows the table has left. Other rows stay as they are, and
  the table is not made anew. Importing the file must not touch the database.
api:
  require:
    - pixeltable.get_table
    - - pixeltable.Table.batch_update
      - pixeltable.Table.insert
    - [pixeltable.Table.delete, pixeltable.Query.delete]
