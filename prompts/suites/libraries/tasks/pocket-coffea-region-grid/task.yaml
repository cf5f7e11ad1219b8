library: pocket-coffea
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using PocketCoffea (the `pocket-coffea` package), write `solution.py` with an object `categories`, ready to be
  the categories of an analysis configuration. Events are split in two ways at once:

  - by the number of jets in `JetGood`: exactly 4 (`4j`), exactly 5 (`5j`), or 6 and more (`6j`);
  - by the number of jets in `BJetGood`: exactly 1 (`1b`), or 2 and more (`2b`).

  That makes six categories, named from `4j_1b` to `6j_2b`. A seventh, `inclusive`, takes every event. Declare the
  two splits and let the library form the combinations: do not list them or loop over them yourself.

  The workflow has already filled both collections, and their sizes `nJetGood` and `nBJetGood`. The file must load
  on a machine without CVMFS.
api:
  require:
    - pocket_coffea.lib.categorization.CartesianSelection
    - pocket_coffea.lib.categorization.MultiCut
