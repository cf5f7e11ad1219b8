import awkward as ak
from pocket_coffea.lib.cut_functions import get_nObj_eq, get_nObj_min
from pocket_coffea.lib.hist_manager import Axis, HistConf
from pocket_coffea.lib.leptons import lepton_selection
from pocket_coffea.lib.weights.common import common_weights
from pocket_coffea.utils.configurator import Configurator
from pocket_coffea.workflows.base import BaseProcessorABC


class MuonWorkflow(BaseProcessorABC):
    def apply_object_preselection(self, variation):
        self.events["MuonGood"] = lepton_selection(self.events, "Muon", self.params)

    def count_objects(self, variation):
        self.events["nMuonGood"] = ak.num(self.events.MuonGood)


def make_config(catalogue, parameters):
    return Configurator(
        workflow=MuonWorkflow,
        parameters=parameters,
        datasets={"jsons": [catalogue], "filter": {"samples": ["DY"]}},
        skim=[],
        preselections=[get_nObj_min(1, coll="MuonGood")],
        categories={"one": [get_nObj_eq(1, coll="MuonGood")], "many": [get_nObj_min(2, coll="MuonGood")]},
        weights_classes=common_weights,
        weights={"common": {"inclusive": ["genWeight", "lumi", "XS"]}},
        variations={"weights": {"common": {"inclusive": []}}},
        calibrators=[],
        variables={
            "muon_pt": HistConf([Axis(coll="MuonGood", field="pt", bins=10, start=0, stop=100, label="pT")])
        },
    )
