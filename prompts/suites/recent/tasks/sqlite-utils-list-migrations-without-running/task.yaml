library: sqlite-utils
pages: [migrations.md]
prompt: |
  Our review bot lists the migrations in a pull request, whose code it must never run. Using sqlite-utils, write
  `solution.py` with `listed(path)`, for a `migrations.py` that may define several `Migrations` sets. Return a dict
  from each set's name to the names of its migrations, in the file's order. Let the library read the file; do not
  import or parse it yourself.
file: solution.py
metrics: [api]
api:
  require: ["sqlite_utils.migrations.MigrationsFile.migrations"]
