library: griffe
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `griffe` package, write `solution.py` with a function `arguments(folder, name)`. `name` is the
  dotted name under which a function is defined in a package, such as `"shop.cart.add"`. Return a list
  with a dict for each of the function's arguments, in order, with these keys:

  - `"name"`: its name
  - `"type"`: its type hint as a string of source code, or `None` if it has none
  - `"default"`: its default as a string of source code, or `None` if it has none
  - `"by_name"`: `True` if it can only be passed by name, else `False`

  The function takes no `*args` or `**kwargs`. `folder` is the path (a string) of the directory that holds
  the package, and is not on `sys.path`. The package's dependencies may be missing, so its code must not
  be run.
api:
  require:
    - - griffe.load
      - griffe.GriffeLoader
      - griffe.visit
      - griffe.Visitor
      - griffe.temporary_visited_module
      - griffe.temporary_visited_package
