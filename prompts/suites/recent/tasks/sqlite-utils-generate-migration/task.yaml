library: sqlite-utils
pages: [migrations.md]
prompt: |
  Our admin tool records schema changes as code. Using sqlite-utils, write `solution.py` with `record(path, name,
  statements)`. `path` is a `migrations.py` that defines one `Migrations` set, and `statements` a list of lines of
  Python that use `db`. Add them to the file as a new migration, keep all that the file already holds, and return
  the migration's name. If `name` is taken, it becomes `NAME_2`, and so on. Let the library edit the file; write no
  source text yourself.
file: solution.py
metrics: [api]
api:
  require: ["sqlite_utils.migrations.MigrationsFile.add_migration"]
