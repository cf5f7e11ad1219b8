import awkward as ak
import numpy as np
from omegaconf import OmegaConf

TRIGGERS = {"SingleMuon": ["IsoMu24", "Mu50"], "SingleEle": ["Ele32_WPTight_Gsf"]}
PARAMETERS = {"HLT_triggers": {"2018": TRIGGERS}, "event_flags": {"2018": ["goodVertices"]}}


def event(vertices=1, clean=True, fired="IsoMu24", jets=(80.0, 31.0)):
    return {
        "PV": {"npvsGood": vertices, "npvs": 9},
        "Flag": {"goodVertices": clean},
        "HLT": {path: path == fired for paths in TRIGGERS.values() for path in paths},
        "Jet": [{"pt": pt} for pt in jets],
    }


def test_each_requirement_rejects_its_events(solution):
    kept = [event(), event(vertices=20, fired="Mu50", jets=(90.0, 50.0, 40.0, 16.0))]
    lost = [
        event(vertices=0),
        event(clean=False),
        event(fired="Ele32_WPTight_Gsf"),
        event(jets=(80.0, 29.0, 20.0)),
    ]
    context = {"processor_params": OmegaConf.create(PARAMETERS), "year": "2018", "sample": "TT", "isMC": True}
    masks = [ak.to_list(cut.get_mask(ak.Array(kept + lost), **context)) for cut in solution.skim]
    assert list(np.all(masks, axis=0)) == [True] * len(kept) + [False] * len(lost)
