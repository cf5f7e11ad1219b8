import pandas as pd

SCRAPED = {
    "town": ["Ely", "Bath", "Truro"],
    "visitors": ["1,200", "35", "2,400,000"],
    "fee": ["1.234,5", "0,75", "12,25"],
    "opened": ["2026/01/31", "2025/12/01", "2024/02/29"],
    "seen": ["2026-03-01 08:30:00", "2026-03-02 17:45:10", "2026-03-03 23:00:59"],
}


def test_kinds_and_values(solution):
    frame = pd.DataFrame(SCRAPED)
    converted, kinds = solution.tidy(frame)
    assert kinds == {
        "town": "string",
        "visitors": "integer",
        "fee": "number",
        "opened": "date",
        "seen": "datetime",
    }
    assert converted.to_dict("list") == {
        "town": SCRAPED["town"],
        "visitors": [1200, 35, 2400000],
        "fee": [1234.5, 0.75, 12.25],
        "opened": list(pd.to_datetime(SCRAPED["opened"])),
        "seen": list(pd.to_datetime(SCRAPED["seen"])),
    }
    assert frame.to_dict("list") == SCRAPED
