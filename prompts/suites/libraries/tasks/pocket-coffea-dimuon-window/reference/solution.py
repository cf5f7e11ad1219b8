import awkward as ak
from pocket_coffea.lib.cut_definition import Cut


def in_window(events, params, **kwargs):
    muons = ak.pad_none(events.MuonGood, 2)
    mass = (muons[:, 0] + muons[:, 1]).mass
    opposite = muons[:, 0].charge != muons[:, 1].charge
    return ak.fill_none(
        (events.nMuonGood == 2) & opposite & (mass > params["low"]) & (mass < params["high"]), False
    )


def dimuon_window(low, high):
    return Cut(name=f"dimuon_{low}_{high}", params={"low": low, "high": high}, function=in_window)
