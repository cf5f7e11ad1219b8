library: pocket-coffea
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using PocketCoffea (the `pocket-coffea` package), write `solution.py` with a function `dimuon_window(low, high)`.
  It returns a selection of events that can be listed in the preselections or in a category of an analysis
  configuration. An event passes if its `MuonGood` collection has exactly two muons, with opposite charges and
  an invariant mass between `low` and `high` GeV. Every other event gets `False`, never a missing value.

  The workflow has already filled `MuonGood` with NanoAOD muons, and `nMuonGood` with their number. An analysis
  will use several different windows side by side. The file must load on a machine without CVMFS.
api:
  require:
    - pocket_coffea.lib.cut_definition.Cut
