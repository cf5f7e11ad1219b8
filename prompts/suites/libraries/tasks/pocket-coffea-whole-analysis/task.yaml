library: pocket-coffea
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using PocketCoffea (the `pocket-coffea` package), write `solution.py` with a small analysis: its workflow, and a
  function `make_config(catalogue, parameters)` that returns its configuration object, ready for the library's runner.
  `catalogue` is the path, as a string, of a dataset JSON file in the library's format.

  - Only the sample `DY` of the catalogue is processed. It is 2018 simulation.
  - Good muons are those that pass the library's standard muon selection, with the thresholds in `parameters`.
  - There is no skim. The preselection is at least one good muon.
  - There are two categories: `one` for exactly one good muon, and `many` for two or more.
  - Events are weighted by the generator weight, the luminosity and the cross section, with no systematic variations.
  - One histogram, `muon_pt`, holds the pT of all good muons, in 10 equal bins from 0 to 100 GeV.

  `parameters` holds the analysis parameters, ready to use. The machine has no CVMFS, so do not load the library's
  default parameters, and see to it that no object calibration or correction is applied. The input files have muons,
  but no jets, electrons or MET.
api:
  require:
    - pocket_coffea.utils.configurator.Configurator
    - - pocket_coffea.workflows.base.BaseProcessorABC
      - pocket_coffea.workflows.tthbb_base_processor.ttHbbBaseProcessor
