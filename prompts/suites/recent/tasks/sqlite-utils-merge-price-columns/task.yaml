library: sqlite-utils
pages: [python-api.md]
prompt: |
  Using sqlite-utils, write `solution.py` with `merge_price(db)`, for a `sqlite_utils.Database`. Its table `items`
  has the columns `id` (the primary key), `name`, `dollars` and `cents`. Afterwards it has `id`, `name` and `price`,
  the whole amount in cents. If any `cents` is over 99, raise `ValueError` and leave the table exactly as it was. Do
  it in a single rebuild of the table by the library, filling in the values from within that rebuild: no update
  before or after it, and no `ALTER TABLE` of your own.
file: solution.py
metrics: [api]
api:
  require: ["sqlite_utils.db.Table.transform(before_swap=)"]
