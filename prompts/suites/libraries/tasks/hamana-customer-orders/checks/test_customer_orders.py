import sqlite3
from contextlib import closing

ORDERS = [(1, "O'Neil", 20.5), (2, "Ada", 99.75), (3, "O'Neil", 5.25), (4, "O'Neil", 310.25), (5, "Ada", 1.5)]


def test_each_call_gives_that_customers_larger_orders(solution, tmp_path):
    path = str(tmp_path / "shop.db")
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("CREATE TABLE orders (id INTEGER, customer TEXT, total REAL)")
        db.executemany("INSERT INTO orders VALUES (?, ?, ?)", ORDERS)
    assert solution.orders_of(path, "O'Neil", 20.5).to_dict("list") == {"id": [4, 1], "total": [310.25, 20.5]}
    assert solution.orders_of(path, "Ada", 2).to_dict("list") == {"id": [2], "total": [99.75]}
    assert solution.orders_of(path, "x' OR '1' = '1", 0).empty
