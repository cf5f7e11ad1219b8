from pocket_coffea.utils.stat import (
    Datacard,
    DataProcess,
    DataProcesses,
    MCProcess,
    MCProcesses,
    Systematics,
    SystematicUncertainty,
)

YEARS = ["2018"]


def write_fit_inputs(output, folder):
    simulated = [
        MCProcess(name="higgs", samples=["ttH"], years=YEARS, is_signal=True),
        MCProcess(
            name="top", samples=["TTSemi", "TTDilep"], years=YEARS, is_signal=False, has_rateParam=True
        ),
    ]
    uncertainties = [
        SystematicUncertainty(name="lumi", typ="lnN", processes=["higgs", "top"], years=YEARS, value=1.025),
        SystematicUncertainty(name="pileup", typ="shape", processes=["top"], years=YEARS, value=1.0),
    ]
    card = Datacard(
        histograms=output["variables"]["mjj"],
        datasets_metadata=output["datasets_metadata"],
        cutflow=output["cutflow"],
        years=YEARS,
        mc_processes=MCProcesses(simulated),
        data_processes=DataProcesses([DataProcess(name="data_obs", samples=["DATA_Muon"], years=YEARS)]),
        systematics=Systematics(uncertainties),
        category="sr",
    )
    card.dump(folder, card_name="sr.txt", shapes_name="sr.root")
