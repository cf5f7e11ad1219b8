import sqlite3
from contextlib import closing

import hamana as hm
import pytest

ROWS = [("nails", "12.5%", "40"), ("glue", "5%", None), ("tape", "0%", "0")]


def test_running_it_gives_converted_values(solution, tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as db, db:
        db.execute("CREATE TABLE goods (item TEXT, discount TEXT, stock TEXT)")
        db.executemany("INSERT INTO goods VALUES (?, ?, ?)", ROWS)
    (tmp_path / "report.sql").write_text("SELECT item, discount, stock FROM goods ORDER BY item")
    query = solution.stock_report(str(tmp_path / "report.sql"))
    hm.connector.db.SQLite(str(tmp_path / "shop.db")).execute(query)
    assert list(query.result["item"]) == ["glue", "nails", "tape"]
    assert list(query.result["discount"]) == pytest.approx([0.05, 0.125, 0])
    assert list(query.result["stock"]) == [-1, 40, 0]
    assert query.result["stock"].dtype.kind == "i"
