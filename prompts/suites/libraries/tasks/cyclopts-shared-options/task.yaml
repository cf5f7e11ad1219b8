library: cyclopts
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `cyclopts` package, write a command-line program `solution.py` whose commands share their
  connection options. Define those once, in a dataclass `Connection` with the fields `host` (default
  `"localhost"`), `port` (an integer, default 5432) and `tls` (default true). Each command takes them as
  one parameter of that type.

  - `python solution.py ping` prints `ping HOST:PORT tls`, with `plain` in place of `tls` if that is off.
  - `python solution.py dump TABLE` prints `dump TABLE HOST:PORT tls`, likewise.

  After the command's name, the options are spelled `--host`, `--port`, `--tls` and `--no-tls`, with no
  prefix, and each may be left out.
api:
  require:
    - cyclopts.App
    - cyclopts.Parameter
