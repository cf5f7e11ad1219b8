library: griffe
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  I want to keep a package's API in a file, and work with it later when the source is gone. Using the
  `griffe` package and its own serialisation format, write `solution.py` with two functions:

  - `freeze(folder, package)` returns the API of the package named `package` as a string of JSON.
  - `thaw(text)` takes such a string, possibly in another process, and returns griffe's object for the
    package, with its submodules, classes, functions and docstrings in place.

  `folder` is the path (a string) of the directory that holds the package, and is not on `sys.path`. The
  package's dependencies may be missing, so its code must not be run.
api:
  require:
    - [griffe.Module.from_json, griffe.json_decoder]
