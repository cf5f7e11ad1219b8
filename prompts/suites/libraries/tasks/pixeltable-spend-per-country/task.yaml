library: pixeltable
file: solution.py
metrics: [import, api]
prompt: |
  Using the `pixeltable` package, write `solution.py` with a function `spend()`. Two Pixeltable tables
  exist: `customers`, with the columns `id` and `country`, and `orders`, with `customer_id` and `amount`
  (a float). No value is missing.

  Return a dict from each country that has orders to the sum of their amounts. Pixeltable is to match the
  rows and add them up, in one query: do not do either in Python or pandas. Importing the file must not
  touch the database.
api:
  require:
    - pixeltable.get_table
    - [pixeltable.Table.join, pixeltable.Query.join]
    - [pixeltable.Query.group_by, pixeltable.Table.group_by]
    - [pixeltable.functions.sum, pixeltable.uda]
