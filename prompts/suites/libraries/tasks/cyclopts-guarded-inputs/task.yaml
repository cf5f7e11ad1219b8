library: cyclopts
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `cyclopts` package, write a command-line program that is called as `python solution.py FILE
  [--quality Q] [--png | --jpeg]`. It prints the file's name without its directory, the quality and the
  format, with spaces between them: `cat.raw 80 png`.

  - `FILE` must exist, and must not be a directory.
  - `Q` is an integer from 1 to 100, both included. The default is 80.
  - `--png` and `--jpeg` cannot be given together. With neither, the format is `png`.

  Have cyclopts enforce these rules while it parses, not the command's body. If one is broken, the program
  ends with a non-zero exit status, and does not print its line.
api:
  require:
    - [cyclopts.App, cyclopts.run]
    - - cyclopts.validators
      - cyclopts.types
      - cyclopts.Parameter
      - cyclopts.Group
      - cyclopts.App(validator=)
      - cyclopts.App.validator
      - cyclopts.App.default(validator=)
