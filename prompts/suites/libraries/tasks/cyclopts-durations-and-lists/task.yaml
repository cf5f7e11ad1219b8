library: cyclopts
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `cyclopts` package, write a command-line program `solution.py` without subcommands. It prints
  one JSON object with the keys `"every"`, `"hosts"` and `"window"`, from these options:

  - `--every DURATION` is required. A duration is a whole number and one of the units `s`, `m` and `h`,
    such as `90s` or `2h`. It is printed as an integer number of seconds.
  - `--hosts A B C` takes one or more names after the one option. They are printed as a list, which is
    empty by default.
  - `--window LOW HIGH` takes exactly two integers, printed as a list. The default is 0 and 24.

  Have cyclopts turn the duration into seconds while it parses, so that the command receives the number. A
  duration that is not valid, or a window of one number, ends with a non-zero exit status and a message,
  not a traceback.
api:
  require:
    - [cyclopts.App, cyclopts.run]
    - cyclopts.Parameter
