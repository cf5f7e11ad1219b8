from datetime import datetime, timedelta

import polars as pl


def test_the_window_is_an_hour_of_one_sensor(solution, tmp_path):
    path = str(tmp_path / "readings.parquet")
    rows = [
        (sensor, datetime(2026, 5, 1, 8) + timedelta(minutes=minutes), value, average)
        for sensor, minutes, value, average in [
            ("a", 0, 2.0, None),
            ("a", 10, 4.0, 3.0),
            ("a", 59, 9.0, 5.0),
            ("a", 70, 1.0, 5.0),
            ("a", 200, 8.0, None),
            ("b", 5, 100.0, None),
            ("b", 64, 50.0, 75.0),
        ]
    ]
    columns = ["sensor", "at", "value", "average"]
    shuffled = [rows[index] for index in (3, 6, 0, 4, 5, 2, 1)]
    pl.DataFrame(shuffled, schema=columns, orient="row").drop("average").write_parquet(path)
    found = solution.smooth(path)
    assert found.columns == columns
    assert found.with_columns(pl.col("average").round(6)).rows() == rows
