from pocket_coffea.lib.hist_manager import Axis, HistConf

plots = {
    "leading_jet_pt": HistConf(
        [Axis(coll="JetGood", field="pt", pos=0, bins=[30, 50, 100, 200, 500], label="Leading jet pT")]
    ),
    "jet_map": HistConf(
        [
            Axis(coll="JetGood", field="eta", bins=10, start=-2.5, stop=2.5, label="Jet eta"),
            Axis(coll="JetGood", field="phi", bins=8, start=-3.2, stop=3.2, label="Jet phi"),
        ],
        variations=False,
    ),
    "ht": HistConf([Axis(field="HT", bins=20, start=0, stop=2000, label="HT")], only_categories=["signal"]),
}
