from datetime import date

import polars as pl


def test_shops_by_months(solution, tmp_path):
    path = str(tmp_path / "sales.parquet")
    sales = [
        ("york", date(2026, 3, 31), 2),
        ("bath", date(2026, 1, 5), 7),
        ("york", date(2025, 3, 9), 1),
        ("york", date(2026, 3, 1), 4),
    ]
    pl.DataFrame(sales, schema=["shop", "sold_on", "units"], orient="row").write_parquet(path)
    grid = solution.sales_grid(path)
    assert grid.columns == ["shop", "2025-03", "2026-01", "2026-03"]
    assert grid.rows() == [("bath", 0, 7, 0), ("york", 1, 0, 6)]
