import polars as pl


def test_prices_add_up_for_each_customer(solution, tmp_path):
    path = str(tmp_path / "parcels.parquet")
    rows = [
        ("zoe", "FR", 2, 600, 600),
        ("abe", "NZ", 1, 900, 900),
        ("zoe", "DE", 5, 0, 600),
        ("abe", "FR", 3, 900, 1800),
        ("zoe", "PE", 2, 1800, 2400),
    ]
    columns = ["customer", "country", "kilos", "cents", "so_far"]
    pl.DataFrame(rows, schema=columns, orient="row").drop("cents", "so_far").write_parquet(path)
    found = solution.charges(path, {"DE": 0, "FR": 300, "IT": 350}, 900)
    assert found.columns == columns
    assert all(kind.is_integer() for kind in found.dtypes[2:])
    assert found.rows() == rows
