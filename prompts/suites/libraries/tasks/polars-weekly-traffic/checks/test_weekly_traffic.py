from datetime import date

import polars as pl


def test_weeks_span_files_and_years(solution, tmp_path):
    folder, target = tmp_path / "logs", tmp_path / "weeks.parquet"
    folder.mkdir()
    (folder / "a.csv").write_text(
        "site,day,visitor\nshop,2026-01-05,al\nshop,2026-01-04,al\nblog,2026-01-21,bo\n"
    )
    (folder / "b.csv").write_text(
        "site,day,visitor\nshop,2025-12-29,al\nblog,2026-01-01,al\nshop,2025-12-31,cy\n"
    )
    solution.weekly_traffic(str(folder), str(target))
    weeks = pl.read_parquet(target)
    assert weeks.columns == ["site", "week", "visits", "visitors"]
    assert weeks.rows() == [
        ("blog", date(2025, 12, 29), 1, 1),
        ("blog", date(2026, 1, 19), 1, 1),
        ("shop", date(2025, 12, 29), 3, 2),
        ("shop", date(2026, 1, 5), 1, 1),
    ]
