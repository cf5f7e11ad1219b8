library: sqlite-utils
pages: [migrations.md]
prompt: |
  We want to put a database that was made by hand under version control. Using sqlite-utils, write `solution.py`
  with `first_step(db)`, for a `sqlite_utils.Database`. It returns Python source, not indented, that uses a variable
  `db` to create the same tables, indexes, views and triggers, but no rows. Run on a database that already has them,
  it does nothing. Full-text search tables must work too. Have the library write the source.
file: solution.py
metrics: [api]
api:
  require: ["sqlite_utils.migrations.schema_migration_source"]
