import pandas as pd

TEXT = """\
postcode;issued;amount;paid
01067;03.02.2026;1.250,50;ja
80331;28.02.2026;99,90;nein
04109;11.12.2025;2.000.000,25;nein
20095;01.03.2026;1.500;ja
"""


def test_every_column_is_converted(solution, tmp_path):
    path = tmp_path / "invoices.csv"
    path.write_text(TEXT)
    found = solution.read_invoices(str(path))
    assert found.to_dict("list") == {
        "postcode": ["01067", "80331", "04109", "20095"],
        "issued": list(pd.to_datetime(["2026-02-03", "2026-02-28", "2025-12-11", "2026-03-01"])),
        "amount": [1250.5, 99.9, 2000000.25, 1500],
        "paid": [True, False, False, True],
    }
