import awkward as ak
from pocket_coffea.lib.cut_functions import get_nObj_eq, get_nObj_min
from pocket_coffea.lib.hist_manager import Axis, HistConf
from pocket_coffea.lib.leptons import lepton_selection
from pocket_coffea.utils.configurator import Configurator
from pocket_coffea.workflows.base import BaseProcessorABC


class MuonWorkflow(BaseProcessorABC):
    def apply_object_preselection(self, variation):
        self.events["MuonGood"] = lepton_selection(self.events, "Muon", self.params)

    def count_objects(self, variation):
        self.events["nMuonGood"] = ak.num(self.events.MuonGood)


def make_config(catalogue, parameters):
    return Configurator(
        processor=MuonWorkflow,
        parameters=parameters,
        datasets={"jsons": [catalogue], "filter": {"samples": ["DY"]}},
        preselections=[get_nObj_min(1, coll="MuonGood")],
        categories={"one": [get_nObj_eq(1, coll="MuonGood")], "many": [get_nObj_min(2, coll="MuonGood")]},
        weights=["genWeight", "lumi", "XS"],
        apply_corrections=False,
        histograms={
            "muon_pt": HistConf([Axis(coll="MuonGood", field="pt", bins=10, start=0, stop=100, label="pT")])
        },
    )
