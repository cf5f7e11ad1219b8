library: griffe
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `griffe` package, write `solution.py` with a function `definition(folder, name)`. `name` is
  the dotted name by which users reach a class or function of a package, such as `"atlas.Map"`. The
  package may have re-exported it through several of its modules, with `as` or with `from ... import *`.
  Return a tuple of the dotted name under which it is really defined, and the number of the line of its
  `class` or `def` statement (it has no decorators). Return `None` if the package has no such name.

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
