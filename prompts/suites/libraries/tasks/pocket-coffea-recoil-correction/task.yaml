library: pocket-coffea
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using PocketCoffea (the `pocket-coffea` package), write `solution.py` with an object `recoil`: a custom event
  weight for simulation, in the form in which an analysis configuration is given the weights that it may use. The
  configuration will refer to it as `"recoil"`.

  An event's weight is `1 + slope * events.MET.pt`. The slope depends on the data-taking year of the events, and is
  found in the analysis parameters at `recoil_slope[year]`. There are two independent uncertainties: `stat` moves the
  weight up and down by 2% of its value, and `model` by 10%. In the output they must appear as `recoil_statUp`,
  `recoil_statDown`, `recoil_modelUp` and `recoil_modelDown`.

  The file must load on a machine without CVMFS.
api:
  require:
    - - pocket_coffea.lib.weights.weights.WeightWrapper
      - pocket_coffea.lib.weights.weights.WeightLambda
