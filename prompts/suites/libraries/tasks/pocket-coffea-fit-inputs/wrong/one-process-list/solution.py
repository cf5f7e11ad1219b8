from pocket_coffea.utils.stat.combine import Datacard
from pocket_coffea.utils.stat.processes import Process
from pocket_coffea.utils.stat.systematics import SystematicUncertainty


def write_fit_inputs(output, folder):
    card = Datacard(
        histograms=output["variables"]["mjj"],
        processes=[
            Process(name="higgs", samples=["ttH"], is_signal=True),
            Process(name="top", samples=["TTSemi", "TTDilep"], is_signal=False),
            Process(name="data_obs", samples=["DATA_Muon"], is_signal=False),
        ],
        systematics=[
            SystematicUncertainty(name="lumi", type="lnN", processes=["higgs", "top"], value=1.025),
            SystematicUncertainty(name="pileup", type="shape", processes=["top"], value=1.0),
        ],
        year="2018",
        category="sr",
    )
    card.dump(folder, card_name="sr.txt", shapes_name="sr.root")
