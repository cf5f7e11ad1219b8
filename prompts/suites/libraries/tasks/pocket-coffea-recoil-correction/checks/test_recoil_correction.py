import awkward as ak
import numpy as np
import pytest
from coffea.nanoevents.methods import base
from omegaconf import OmegaConf
from pocket_coffea.lib.weights.weights_manager import WeightsManager

SLOPES = {"2017": 0.001, "2018": -0.002}
MET = np.array([0.0, 50.0, 200.0])
FACTORS = {"recoil_statUp": 1.02, "recoil_statDown": 0.98, "recoil_modelUp": 1.1, "recoil_modelDown": 0.9}


# One test, because the library refuses to register a weight's name twice in a process.
def test_the_weight_and_its_shifts_in_each_year(solution):
    used = {"inclusive": ["recoil"], "bycategory": {}, "is_split_bycat": False, "by_subsample": {}}
    for year, slope in SLOPES.items():
        metadata = {"year": year, "sample": "W", "dataset": f"W_{year}", "isMC": True, "xsec": 1.0}
        events = ak.Array([{"MET": {"pt": pt}} for pt in MET], with_name="NanoEvents", behavior=base.behavior)
        events = ak.with_parameter(events, "metadata", metadata)
        manager = WeightsManager(
            OmegaConf.create({"recoil_slope": SLOPES}), used, [solution.recoil], metadata
        )
        assert set(manager.get_available_modifiers_byweight("recoil")) == set(FACTORS)
        manager.compute(events, len(events))
        for modifier, factor in {None: 1, **FACTORS}.items():
            assert list(manager.get_weight(modifier=modifier)) == pytest.approx(
                list((1 + slope * MET) * factor)
            )
