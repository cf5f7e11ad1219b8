library: cyclopts
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `cyclopts` package, write a command-line program `solution.py` that has no subcommands.
  `python solution.py NAME` prints `Hello, NAME!`.

  - `--times N`, or `-t N`, prints that line N times. The default is 1.
  - `--shout` prints it in upper case. There must be no `--no-shout`.
  - `--version` prints `1.4.0`.
  - `--help` describes `--times` as `How often to greet.`

  A command line that is not valid ends with a non-zero exit status and a message, not a traceback.
api:
  require:
    - [cyclopts.App, cyclopts.run]
