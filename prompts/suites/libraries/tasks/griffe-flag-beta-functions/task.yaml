library: griffe
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  My package marks unstable functions and methods with the decorator `lab.marks.beta`, always called with
  the version as a keyword: `@beta(since="2.1")`. Write `solution.py` with a class `FlagBeta`, a plug-in
  for the `griffe` package that takes no arguments, and that I will hand to griffe when it reads my
  package's source.

  Each function or method with that decorator, however it was imported, gets `"beta"` among its griffe
  labels. Its docstring, as griffe holds it, gets a last paragraph such as `Beta since 2.1.`, after one
  blank line. If it has no docstring, that sentence becomes its docstring. Everything else stays as it is,
  including functions with an unrelated decorator that is also named `beta`.
api:
  require:
    - griffe.Extension
