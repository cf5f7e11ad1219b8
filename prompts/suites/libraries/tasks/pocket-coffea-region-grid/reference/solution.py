from pocket_coffea.lib.categorization import CartesianSelection, MultiCut
from pocket_coffea.lib.cut_functions import get_nObj_eq, get_nObj_min
from pocket_coffea.parameters.cuts import passthrough

jets = MultiCut("jets", [get_nObj_eq(4), get_nObj_eq(5), get_nObj_min(6)], cuts_names=["4j", "5j", "6j"])
b_jets = MultiCut(
    "b_jets", [get_nObj_eq(1, coll="BJetGood"), get_nObj_min(2, coll="BJetGood")], cuts_names=["1b", "2b"]
)
categories = CartesianSelection([jets, b_jets], common_cats={"inclusive": [passthrough]})
