library: pocket-coffea
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using PocketCoffea (the `pocket-coffea` package), write `solution.py` with a function
  `customise(base, paths, record_path)`. `base` is a set of analysis parameters, of the type that the library uses,
  and `paths` is a list of paths of YAML files. Return the parameters with those files laid over them in order. A
  later value wins, and a nested key that a file does not mention keeps its value.

  Also save the returned parameters as YAML at `record_path`, replacing any file that is there. All paths are strings.
  Use PocketCoffea's own helpers for both the layering and the saving. The machine has no CVMFS, so do not load the
  library's default parameters.
api:
  require:
    - - pocket_coffea.parameters.defaults.merge_parameters_from_files
      - pocket_coffea.parameters.defaults.merge_parameters_from_string
      - pocket_coffea.parameters.defaults.merge_parameters
    - pocket_coffea.parameters.defaults.dump_parameters
