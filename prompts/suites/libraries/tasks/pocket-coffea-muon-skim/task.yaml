library: pocket-coffea
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using PocketCoffea (the `pocket-coffea` package), write `solution.py` with a list `skim`, ready to be the skim
  step of an analysis configuration. Together its entries keep the NanoAOD events that

  - have at least one good primary vertex,
  - pass the standard noise (MET) filters that the analysis parameters list for the year,
  - fired any of the high-level triggers that the analysis parameters list for the `SingleMuon` primary dataset,
    whatever other datasets are listed, and
  - have at least two jets in the raw `Jet` collection with a pT above 30 GeV.

  Add no other requirement. Use what the library has ready-made for each, and write no selection function of
  your own. The file must load on a machine without CVMFS.
api:
  require:
    - pocket_coffea.lib.cut_functions.get_nPVgood
    - [pocket_coffea.lib.cut_functions.eventFlags, pocket_coffea.lib.cut_functions.apply_event_flags]
    - pocket_coffea.lib.cut_functions.get_HLTsel
    - [pocket_coffea.lib.cut_functions.get_nObj_min, pocket_coffea.lib.cut_functions.min_nObj_minPt]
