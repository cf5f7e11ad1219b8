library: pocket-coffea
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using PocketCoffea (the `pocket-coffea` package), write `solution.py` with a dict `plots`, ready to be given to
  an analysis configuration as the histograms to fill. It has these three keys:

  - `"leading_jet_pt"`: the `pt` of the first jet in `JetGood` only, with the bin edges 30, 50, 100, 200 and 500.
  - `"jet_map"`: two-dimensional, for all jets in `JetGood`: `eta` in 10 equal bins from -2.5 to 2.5, then `phi` in
    8 equal bins from -3.2 to 3.2. It is kept for the nominal case only, with no systematic shifts.
  - `"ht"`: the per-event quantity `events.HT`, in 20 equal bins from 0 to 2000. It is filled only in the category
    `signal`.

  Apart from that, each is weighted, has all systematic shifts and is filled in every category. The file must load
  on a machine without CVMFS.
api:
  require:
    - pocket_coffea.lib.hist_manager.HistConf
    - pocket_coffea.lib.hist_manager.Axis
