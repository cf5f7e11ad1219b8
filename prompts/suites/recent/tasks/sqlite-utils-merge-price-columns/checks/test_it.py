import pytest
import solution
from sqlite_utils import Database


def shop(cents):
    db = Database(memory=True)
    db.table("items").insert_all(
        [
            {"id": 1, "name": "pen", "dollars": 2, "cents": 5},
            {"id": 2, "name": "ink", "dollars": 7, "cents": cents},
        ],
        pk="id",
    )
    return db


def test_merged():
    db = shop(99)
    solution.merge_price(db)
    assert list(db.table("items").rows) == [
        {"id": 1, "name": "pen", "price": 205},
        {"id": 2, "name": "ink", "price": 799},
    ]
    assert db.table_names() == ["items"]


def test_nothing_changes_on_bad_data():
    db = shop(100)
    with pytest.raises(ValueError):
        solution.merge_price(db)
    assert list(db.conn.iterdump()) == list(shop(100).conn.iterdump())
