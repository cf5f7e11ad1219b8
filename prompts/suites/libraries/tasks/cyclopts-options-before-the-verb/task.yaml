library: cyclopts
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `cyclopts` package, write a command-line program `solution.py` with the commands `start
  SERVICE`, which prints `started SERVICE`, and `stop SERVICE [--force]`, which prints `stopped SERVICE`,
  or `killed SERVICE` if forced.

  Two options belong to the program as a whole, and come before the command's name: `--profile NAME`
  (default `dev`), and `-v`, which may be repeated, as `-v -v` or `-vvv`. Before any command runs, the
  program prints a line such as `profile=dev verbosity=0`, where the verbosity is how often `-v` was
  given. Declare these two options once, not on each command, and let cyclopts do all the parsing.

  For example, `python solution.py --profile live -vv stop web --force` prints `profile=live verbosity=2`
  and then `killed web`.
api:
  require:
    - cyclopts.App
    - cyclopts.Parameter
