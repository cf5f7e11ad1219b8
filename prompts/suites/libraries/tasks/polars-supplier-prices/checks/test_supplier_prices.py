from datetime import date

import polars as pl


def test_the_list_is_typed_and_numbered(solution, tmp_path):
    path = tmp_path / "prices.csv"
    path.write_text("article;price;valid_from\n00420;12,50;01.02.2026\n17;n/a;31.01.2026\n003;7;05.11.2025\n")
    prices = solution.load_prices(str(path))
    assert prices.columns == ["line", "article", "price", "valid_from"]
    assert prices.dtypes[0].is_integer()
    assert prices.dtypes[1:] == [pl.String, pl.Float64, pl.Date]
    assert prices.rows() == [
        (1, "00420", 12.5, date(2026, 2, 1)),
        (2, "17", None, date(2026, 1, 31)),
        (3, "003", 7.0, date(2025, 11, 5)),
    ]
