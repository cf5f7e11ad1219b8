library: sqlite-utils
pages: [python-api.md]
prompt: |
  Using sqlite-utils, write `solution.py` with `normalize(db, approve)`, for a `sqlite_utils.Database`. It moves the
  text column `city` of the table `people` into a lookup table `cities`, leaving a foreign key `city_id`. A reviewer
  has the last word: once `cities` is filled, and while `people` still has its `city` column, call `approve(names)`
  once with the sorted list of the values in `cities`. If it returns false, raise `PermissionError` and leave the
  database exactly as it was. Use the library's own operation for this, and its own way to step in before it is
  final.
file: solution.py
metrics: [api]
api:
  require: ["sqlite_utils.db.Table.extract(before_swap=)"]
