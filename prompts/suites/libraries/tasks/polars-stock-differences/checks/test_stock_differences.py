import polars as pl


def test_both_sides_and_loose_stock(solution, tmp_path):
    files = {
        "books": [("nut", None, 5), ("bolt", None, 3), ("bolt", "b2", 4), ("nut", "n1", 2), ("pin", "p1", 0)],
        "shelves": [
            ("nut", None, 5),
            ("bolt", None, 1),
            ("nut", "n1", 2),
            ("bolt", "b1", 6),
            ("axle", None, 9),
        ],
    }
    for name, rows in files.items():
        pl.DataFrame(rows, schema=["item", "batch", "units"], orient="row").write_parquet(
            tmp_path / f"{name}.parquet"
        )
    found = solution.differences(str(tmp_path / "books.parquet"), str(tmp_path / "shelves.parquet"))
    assert found.columns == ["item", "batch", "books", "shelves"]
    assert found.rows() == [
        ("axle", None, 0, 9),
        ("bolt", "b1", 0, 6),
        ("bolt", "b2", 4, 0),
        ("bolt", None, 3, 1),
    ]
