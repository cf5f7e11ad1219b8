library: sqlite-utils
pages: [migrations.md]
prompt: |
  Our admin page previews what a script would do. Using sqlite-utils, write `solution.py` with `preview(db,
  change)`. It calls `change(db)` on the given `sqlite_utils.Database` and returns `db.schema` as it is after that
  call. The database must always end up unchanged, even if `change` tries to commit; an error from `change` reaches
  the caller. Use the library's own protection for this, and do not copy the database.
file: solution.py
metrics: [api]
api:
  require: ["sqlite_utils.migrations.dry_run"]
