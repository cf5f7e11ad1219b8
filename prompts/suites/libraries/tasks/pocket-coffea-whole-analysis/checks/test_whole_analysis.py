import json

import awkward as ak
import numpy as np
import pytest
import uproot
from coffea.nanoevents import NanoEventsFactory
from omegaconf import OmegaConf

PARAMETERS = {
    "object_preselection": {"Muon": {"pt": 20, "eta": 2.4, "iso": 0.15, "id": "tightId"}},
    "lumi": {"picobarns": {"2018": {"tot": 50.0}}},
    "default_nano_version": {"2018": 9},
    "jets_calibration": {},
}
PT = ak.Array([[45.0], [65.0, 25.0], [12.0], [], [35.0, 33.0], [48.0, 10.0]])
ISOLATION = ak.Array([[0.1], [0.1, 0.1], [0.1], [], [0.1, 0.9], [0.1, 0.1]])
GENERATOR_WEIGHTS = [1.0, 2.0, 1.0, 1.0, 3.0, 2.0]


def write_events(path):
    zeros = ak.zeros_like(PT)
    muons = {"pt": PT, "eta": zeros, "phi": zeros, "mass": zeros, "charge": ak.ones_like(PT, dtype=np.int32)}
    muons |= {"pfRelIso04_all": ISOLATION, "tightId": PT > 0}
    numbers = {name: np.arange(len(PT)) for name in ("run", "luminosityBlock", "event")}
    with uproot.recreate(path) as file:
        file["Events"] = {"Muon": ak.zip(muons), "genWeight": np.array(GENERATOR_WEIGHTS), **numbers}


def test_the_analysis_runs(solution, tmp_path):
    path, catalogue = str(tmp_path / "events.root"), tmp_path / "datasets.json"
    write_events(path)
    common = {"year": "2018", "isMC": "True", "xsec": "4.0", "nevents": "6"}
    datasets = {
        f"{name}_2018": {"files": [path], "metadata": common | {"sample": name}} for name in ("DY", "TT")
    }
    catalogue.write_text(json.dumps(datasets))
    config = solution.make_config(str(catalogue), OmegaConf.create(PARAMETERS))
    if not config.loaded:
        config.load()
    assert list(config.filesets) == ["DY_2018"]

    metadata = datasets["DY_2018"]["metadata"] | {"dataset": "DY_2018", "filename": path}
    events = NanoEventsFactory.from_root(path, metadata=metadata).events()
    output = config.processor_instance.postprocess(config.processor_instance.process(events))
    assert output["cutflow"]["presel"]["DY_2018"] == {"nominal": 4}
    histogram = output["variables"]["muon_pt"]["DY"]["DY_2018"]
    assert set(histogram.axes["cat"]) == {"one", "many"}
    assert list(histogram.axes[-1].edges) == pytest.approx(list(range(0, 101, 10)))
    # Each unit of generator weight is worth 50 * 4 / 10.
    assert list(histogram["one", "nominal", :].values()) == pytest.approx([0, 0, 0, 60, 60, 0, 0, 0, 0, 0])
    assert list(histogram["many", "nominal", :].values()) == pytest.approx([0, 0, 40, 0, 0, 0, 40, 0, 0, 0])
