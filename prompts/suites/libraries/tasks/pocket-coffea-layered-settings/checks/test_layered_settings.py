from omegaconf import OmegaConf

BASE = {"object_preselection": {"Muon": {"pt": 15, "eta": 2.4}, "Jet": {"pt": 30}}, "label": "base"}
LAYERS = {
    "team.yaml": "object_preselection: {Muon: {pt: 20, iso: 0.25}}\nlabel: team\n",
    "mine.yaml": "object_preselection: {Muon: {pt: 26}}\nblind: true\n",
}


def test_later_files_win_and_the_record_is_replaced(solution, tmp_path):
    for name, text in (LAYERS | {"record.yaml": "old: 1\n"}).items():
        (tmp_path / name).write_text(text)
    paths, record = [str(tmp_path / name) for name in LAYERS], str(tmp_path / "record.yaml")
    found = solution.customise(OmegaConf.create(BASE), paths, record)
    objects = {"Muon": {"pt": 26, "eta": 2.4, "iso": 0.25}, "Jet": {"pt": 30}}
    expected = {"object_preselection": objects, "label": "team", "blind": True}
    assert OmegaConf.to_container(found) == expected
    assert OmegaConf.to_container(OmegaConf.load(record)) == expected
