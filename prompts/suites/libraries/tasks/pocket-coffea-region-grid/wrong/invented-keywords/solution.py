from pocket_coffea.lib.categorization import CartesianSelection, MultiCut
from pocket_coffea.lib.cut_functions import get_nObj_eq, get_nObj_min, passthrough

jets = MultiCut("jets", [get_nObj_eq(4), get_nObj_eq(5), get_nObj_min(6)], labels=["4j", "5j", "6j"])
b_jets = MultiCut(
    "b_jets", [get_nObj_eq(1, coll="BJetGood"), get_nObj_min(2, coll="BJetGood")], labels=["1b", "2b"]
)
categories = CartesianSelection([jets, b_jets], extra_categories={"inclusive": [passthrough]})
