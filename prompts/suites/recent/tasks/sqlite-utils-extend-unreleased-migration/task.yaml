library: sqlite-utils
pages: [migrations.md]
prompt: |
  While a schema change is unreleased, we add steps to it instead of starting another. Using sqlite-utils, write
  `solution.py` with `extend(path, name, statements)`. `path` is a `migrations.py` that defines one `Migrations`
  set, and `statements` a list of lines of Python that use `db`. They go at the end of the file's newest migration.
  If that is not called `name`, raise an error and leave the file unchanged. Let the library edit the file; write no
  source text yourself.
file: solution.py
metrics: [api]
api:
  require: ["sqlite_utils.migrations.MigrationsFile.append_to_last"]
