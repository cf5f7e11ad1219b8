library: cyclopts
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  I want to use the `cyclopts` package to parse the commands of a chat bot, inside a process that keeps
  running. Write `solution.py` with a function `handle(line)`. `line` is one string, with quoting as in a
  shell. The commands are:

  - `add A B` takes two integers, and gives their sum as an `int`.
  - `say TEXT [--upper]` gives the text as a `str`, in upper case if asked.

  `handle` returns what the command gives. For an unknown command, or arguments that are missing or not
  valid, it returns `None`. In none of these cases may it print anything, to either stream, or exit the
  process.
api:
  require:
    - cyclopts.App
