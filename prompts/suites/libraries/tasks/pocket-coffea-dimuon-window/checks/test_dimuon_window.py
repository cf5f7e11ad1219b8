import awkward as ak
from coffea.nanoevents.methods import nanoaod
from omegaconf import OmegaConf
from pocket_coffea.lib.categorization import StandardSelection

CONTEXT = {"processor_params": OmegaConf.create(), "year": "2018", "sample": "DY", "isMC": True}
# Each muon's pT and charge. The first two are back to back, so their mass is about twice their pT.
MUONS = [
    [(45, 1), (45, -1)],
    [(45, 1), (45, 1)],
    [(20, -1), (20, 1)],
    [(45, 1)],
    [],
    [(45, 1), (45, -1), (9, 1)],
]


def events():
    rows = [
        [
            {"pt": float(pt), "eta": 0.0, "phi": 3.14 * (i % 2), "mass": 0.1, "charge": q}
            for i, (pt, q) in enumerate(row)
        ]
        for row in MUONS
    ]
    muons = ak.with_name(ak.Array(rows), "Muon")
    return ak.zip({"MuonGood": muons, "nMuonGood": ak.num(muons)}, depth_limit=1, behavior=nanoaod.behavior)


def test_other_events_are_false(solution):
    mask = solution.dimuon_window(80, 100).get_mask(events(), **CONTEXT)
    assert ak.to_list(mask) == [True, False, False, False, False, False]


def test_windows_work_side_by_side(solution):
    categories = StandardSelection(
        {"z": [solution.dimuon_window(80, 100)], "low": [solution.dimuon_window(30, 50)]}
    )
    categories.prepare(events(), **CONTEXT)
    assert ak.to_list(categories.get_mask("z")) == [True, False, False, False, False, False]
    assert ak.to_list(categories.get_mask("low")) == [False, False, True, False, False, False]
