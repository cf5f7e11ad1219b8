library: pocket-coffea
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using PocketCoffea (the `pocket-coffea` package), write `solution.py` with a function
  `write_fit_inputs(output, folder)`. `output` is the loaded output of a PocketCoffea run on 2018 samples. In the
  existing directory `folder`, a string, write the inputs for a CMS Combine fit of the histogram `mjj` in the
  category `sr`: the text card `sr.txt`, and `sr.root` with the templates that it refers to.

  - The signal, `higgs`, is the sample `ttH`.
  - The one background, `top`, is the sum of the samples `TTSemi` and `TTDilep`. Its normalisation floats freely.
  - The observation is the sample `DATA_Muon`.
  - `lumi` is a log-normal uncertainty of 2.5% on both signal and background.
  - `pileup` is a shape uncertainty on the background only. The histograms hold that variation under the same name.

  Have the library write both files. It may add the year to the names of the processes. The machine has no CVMFS.
api:
  require:
    - pocket_coffea.utils.stat.Datacard
