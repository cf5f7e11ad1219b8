library: sqlite-utils
pages: [migrations.md]
prompt: |
  Before a deploy we want to know whether the pending schema changes would go through. Using sqlite-utils, write
  `solution.py` with `rehearse(migrations, db)`, for a `sqlite_utils.Migrations` and a `Database`. It tries the
  pending migrations and leaves the database unchanged. It returns `(tried, untried)`: the names of those that ran,
  and of those that were passed over because they could not have been undone. If a migration fails, it returns
  `None`. Other errors reach the caller. Use the library's own support, and do not copy the database.
file: solution.py
metrics: [api]
api:
  require: ["sqlite_utils.migrations.Migrations.apply(dry_run=)"]
