from pocket_coffea.lib.cut_functions import eventFlags, get_HLTsel, get_nObj_min, get_nPVgood

skim = [
    get_nPVgood(1),
    eventFlags,
    get_HLTsel(datasets=["SingleMuon"]),
    get_nObj_min(2, min_pt=30.0, collection="Jet"),
]
