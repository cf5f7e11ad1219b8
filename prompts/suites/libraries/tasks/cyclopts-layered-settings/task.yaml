library: cyclopts
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `cyclopts` package, write a command-line program `solution.py` with one subcommand: `python
  solution.py serve [--host HOST] [--port PORT]` prints `HOST:PORT`. Each of the two settings comes from
  the first of these that has it:

  - the command line
  - the environment variables `RELAY_HOST` and `RELAY_PORT`
  - the keys `host` and `port` in the table `[tool.relay]` of `pyproject.toml` in the current directory.
    The file need not exist, and may have other tables.
  - the defaults, `localhost` and `8000`

  Use cyclopts's own support for settings files instead of reading the file yourself.
api:
  require:
    - cyclopts.App
    - [cyclopts.config.Toml, cyclopts.config.ConfigFromFile]
