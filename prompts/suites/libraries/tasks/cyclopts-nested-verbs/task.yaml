library: cyclopts
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `cyclopts` package, write a command-line program `solution.py` with these commands:

  - `user add NAME [--role ROLE]` prints `added NAME as ROLE`. The role is `reader` (the default), `editor`
    or `owner`.
  - `user remove NAME`, which can also be called as `user rm NAME`, prints `removed NAME`. For the name
    `root` it prints nothing to standard output, and exits with status 3.
  - `import FILE...` takes one or more names and prints `importing N files`, where N is their number.

  The commands only print. Any other role, or an unknown command, ends with a non-zero exit status and a
  message, not a traceback.
api:
  require:
    - cyclopts.App
