import pytest
import solution
from sqlite_utils import Database


def people():
    db = Database(memory=True)
    db.table("people").insert_all(
        [{"id": n, "city": city} for n, city in enumerate(["Oslo", "Lima", "Oslo"])], pk="id"
    )
    return db


def test_approved():
    db, seen = people(), []

    def approve(names):
        seen.append((names, db.table("cities").count, "city" in db.table("people").columns_dict))
        return True

    solution.normalize(db, approve)
    assert seen == [(["Lima", "Oslo"], 2, True)]
    assert list(db.table("people").columns_dict) == ["id", "city_id"]


def test_refused():
    db = people()
    with pytest.raises(PermissionError):
        solution.normalize(db, lambda names: False)
    assert list(db.conn.iterdump()) == list(people().conn.iterdump())
