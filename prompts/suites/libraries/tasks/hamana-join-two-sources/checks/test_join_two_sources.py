import sqlite3
from contextlib import closing

import pytest


def files(folder, sales):
    folder.mkdir()
    with closing(sqlite3.connect(folder / "sales.db")) as db, db:
        db.execute("CREATE TABLE sales (shop_id INTEGER, amount REAL)")
        db.executemany("INSERT INTO sales VALUES (?, ?)", sales)
    (folder / "shops.csv").write_text("shop_id,region\n1,North\n2,South\n3,North\n4,West\n")
    return folder / "sales.db", folder / "shops.csv"


def test_two_calls_sum_their_own_files_and_leave_them_alone(solution, tmp_path):
    cases = {
        "may": ([(1, 10.5), (2, 4.25), (3, 20.25), (1, 1.5)], {"North": 32.25, "South": 4.25}),
        "june": ([(4, 7.75), (2, 0.5), (4, 1.5)], {"West": 9.25, "South": 0.5}),
    }
    for month, (sales, expected) in cases.items():
        paths = files(tmp_path / month, sales)
        before = [path.read_bytes() for path in paths]
        assert solution.revenue_by_region(*map(str, paths)) == pytest.approx(expected)
        assert [path.read_bytes() for path in paths] == before
