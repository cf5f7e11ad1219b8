import sqlite3

import pytest
import solution
from sqlite_utils import Database


@pytest.fixture
def db():
    db = Database(memory=True)
    db.table("items").insert({"id": 1})
    before = list(db.conn.iterdump())
    yield db
    assert list(db.conn.iterdump()) == before


def test_preview(db):
    assert "colour" in solution.preview(db, lambda db: db.table("items").add_column("colour", str))
    assert "colour" not in db.schema


def test_commit_is_stopped(db):
    def change(db):
        db.execute("delete from items")
        db.conn.commit()

    with pytest.raises(sqlite3.DatabaseError):
        solution.preview(db, change)
    assert db.table("items").count == 1
