library: griffe
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Before a release I want to know what would break for my users. Using the API comparison of the `griffe`
  package, write `solution.py` with a function `review(package, before, after)`. `package` is a package's
  name, and `before` and `after` are the paths (strings) of two directories, each of which holds one
  version of it. Return a dict of three sorted lists:

  - `"gone"`: the dotted name of each public object that no longer exists, such as `"shop.cart.clear"`
  - `"dropped"`: each argument that a public function no longer takes, as `"shop.cart.add:gift"`
  - `"demanded"`: in the same form, each argument that callers must now give, whether it is new or has
    lost its default

  Leave out all other changes. The package's code must not be run.
api:
  require:
    - griffe.find_breaking_changes
