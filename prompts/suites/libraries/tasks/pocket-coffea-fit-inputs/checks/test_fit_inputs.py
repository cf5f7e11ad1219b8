import hist
import pytest
import uproot

YIELDS = {"ttH": [1, 3], "TTSemi": [40, 20], "TTDilep": [10, 10], "Other": [7, 7], "DATA_Muon": [55, 30]}
VARIATIONS = {"nominal": 1, "pileupUp": 1.5, "pileupDown": 0.5}


def histogram(sample):
    data = sample.startswith("DATA")
    axes = hist.Hist.new.StrCat(["cr", "sr"], name="cat")
    axes = axes if data else axes.StrCat(list(VARIATIONS), name="variation")
    filled = axes.Reg(2, 0, 200, name="mjj").Weight()
    for variation, factor in ({"nominal": 1} if data else VARIATIONS).items():
        where = {"mjj": [50, 150]} | ({} if data else {"variation": variation})
        filled.fill(cat="sr", weight=[count * factor for count in YIELDS[sample]], **where)
        filled.fill(cat="cr", weight=[900, 900], **where)
    return filled


def test_the_card_and_its_templates(solution, tmp_path):
    output = {
        "variables": {"mjj": {sample: {f"{sample}_2018": histogram(sample)} for sample in YIELDS}},
        "cutflow": {"presel": {f"{sample}_2018": {"nominal": 100} for sample in YIELDS}},
        "datasets_metadata": {
            "by_datataking_period": {"2018": {sample: {f"{sample}_2018"} for sample in YIELDS}},
            "by_dataset": {f"{sample}_2018": {"sample": sample, "year": "2018"} for sample in YIELDS},
        },
    }
    solution.write_fit_inputs(output, str(tmp_path))
    lines = [line.split() for line in (tmp_path / "sr.txt").read_text().splitlines() if line.strip()]
    names = next(line[1:] for line in lines if line[0] == "process")
    rows = {line[0]: line[1:] for line in lines}

    def by_process(cells):
        return dict(zip(names, cells, strict=True))

    assert rows["shapes"][2] == "sr.root"
    assert float(rows["observation"][0]) == 85
    assert by_process(map(float, rows["rate"])) == {"higgs_2018": 4, "top_2018": 80}
    assert by_process(int(index) <= 0 for index in rows["process"]) == {"higgs_2018": True, "top_2018": False}
    assert (rows["lumi"][0], rows["pileup"][0]) == ("lnN", "shape")
    assert [float(cell.split("/")[-1]) for cell in rows["lumi"][1:]] == pytest.approx([1.025, 1.025])
    assert by_process(cell != "-" for cell in rows["pileup"][1:]) == {"higgs_2018": False, "top_2018": True}
    floating = [" ".join(line) for line in lines if "rateParam" in " ".join(line)]
    assert ["top_2018" in line for line in floating] == [True]
    with uproot.open(tmp_path / "sr.root") as templates:
        assert list(templates["data_obs_nominal"].values()) == [55, 30]
        assert list(templates["top_2018_pileupUp"].values()) == [75, 45]
