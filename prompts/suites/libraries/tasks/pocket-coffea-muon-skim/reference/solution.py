from pocket_coffea.lib.cut_functions import eventFlags, get_HLTsel, get_nObj_min, get_nPVgood

skim = [
    get_nPVgood(1),
    eventFlags,
    get_HLTsel(primaryDatasets=["SingleMuon"]),
    get_nObj_min(2, minpt=30.0, coll="Jet"),
]
