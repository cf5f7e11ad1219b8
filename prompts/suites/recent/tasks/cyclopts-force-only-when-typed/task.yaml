library: cyclopts
pages: [cyclopts-2.md, cyclopts/argument-2.md, cyclopts/config.md]
prompt: |
  Someone left `force = true` in a shared settings file, and we lost data. Using cyclopts, write `solution.py` with
  `make_app(path)`, which returns a `cyclopts.App`. Its default command has the options `--days` (an integer, default
  30) and the flag `--force`, and returns `(days, force)`. The top-level keys of the TOML file at `path` give
  defaults, and the command line overrides them. But `force` may only come from the command line: a file that sets it
  makes the run fail with a `CycloptsError`, and the command does not run. Declare this with the library's own setting
  for an option; do not inspect the file or the parsed values yourself.
file: solution.py
metrics: [api]
api:
  require: ["cyclopts.Parameter(allow_config=)"]
