library: griffe
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `griffe` package, write `solution.py` with a function `undocumented(folder, package)`. It
  returns the sorted dotted names of all the classes, functions and methods that the package named
  `package` defines, in any of its modules, and that have no docstring of their own.

  Skip whatever has a name that starts with an underscore, and everything inside it. Report an object only
  where it is defined, not where it is imported or inherited. Modules and variables are never reported.
  `folder` is the path (a string) of the directory that holds the package, and is not on `sys.path`. The
  package's dependencies may be missing, so its code must not be run.
api:
  require:
    - - griffe.load
      - griffe.GriffeLoader
      - griffe.visit
      - griffe.Visitor
      - griffe.temporary_visited_module
      - griffe.temporary_visited_package
