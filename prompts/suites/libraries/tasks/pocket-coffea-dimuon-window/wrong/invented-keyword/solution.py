import awkward as ak
from pocket_coffea.lib.cut_definition import Cut


def dimuon_window(low, high):
    def in_window(events):
        muons = ak.pad_none(events.MuonGood, 2)
        pair = muons[:, 0] + muons[:, 1]
        mask = (events.nMuonGood == 2) & (pair.charge == 0) & (pair.mass > low) & (pair.mass < high)
        return ak.fill_none(mask, False)

    return Cut(name=f"dimuon_{low}_{high}", func=in_window)
