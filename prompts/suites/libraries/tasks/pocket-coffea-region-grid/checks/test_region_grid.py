import awkward as ak
from omegaconf import OmegaConf

COUNTS = [(4, 1), (4, 2), (5, 1), (5, 3), (6, 1), (8, 2), (3, 1), (6, 0), (7, 1)]
JET = {"pt": 50.0}


def test_each_event_lands_in_its_categories(solution):
    rows = [
        {
            "event": number,
            "JetGood": [JET] * jets,
            "nJetGood": jets,
            "BJetGood": [JET] * tags,
            "nBJetGood": tags,
        }
        for number, (jets, tags) in enumerate(COUNTS)
    ]
    categories = solution.categories
    categories.prepare(
        ak.Array(rows), processor_params=OmegaConf.create(), year="2018", sample="TT", isMC=True
    )
    found = {
        name: [i for i, kept in enumerate(ak.to_list(mask)) if kept] for name, mask in categories.get_masks()
    }
    assert found == {
        "inclusive": list(range(len(COUNTS))),
        "4j_1b": [0],
        "4j_2b": [1],
        "5j_1b": [2],
        "5j_2b": [3],
        "6j_1b": [4, 8],
        "6j_2b": [5],
    }
