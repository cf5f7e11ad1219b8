library: griffe
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `griffe` package, write `solution.py` with a function `owners(folder, name)`. `name` is the
  dotted name under which a class is defined in a package, such as `"zoo.birds.Duck"`. Return a dict from
  the name of each method that the class has, its own or a base class's, to the dotted name of the class
  whose definition Python would use.

  Base classes are in the same package, possibly in other modules, and a class may have several. Leave out
  properties, variables and names that start with an underscore. `folder` is the path (a string) of the
  directory that holds the package, and is not on `sys.path`. The package's dependencies may be missing,
  so its code must not be run.
api:
  require:
    - - griffe.load
      - griffe.GriffeLoader
      - griffe.visit
      - griffe.Visitor
      - griffe.temporary_visited_module
      - griffe.temporary_visited_package
