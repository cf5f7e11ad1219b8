import runpy

import pytest
import solution
from sqlite_utils import Database, Migrations


def applied(path):
    db = Database(memory=True)
    [migrations] = [one for one in runpy.run_path(str(path)).values() if isinstance(one, Migrations)]
    migrations.apply(db)
    return db, [one.name for one in migrations.applied(db)]


TEXT = """from sqlite_utils import Migrations

steps = Migrations("shop")

# Keep this comment.
@steps()
def create(db):
    db.table("items").create({"id": int})
"""

STEP = ['db.table("items").add_column("size", int)']


def test_extend(tmp_path):
    path = tmp_path / "migrations.py"
    path.write_text(TEXT)
    solution.extend(path, "create", STEP)
    db, names = applied(path)
    assert (names, list(db.table("items").columns_dict)) == (["create"], ["id", "size"])


def test_another_name(tmp_path):
    path = tmp_path / "migrations.py"
    path.write_text(TEXT)
    with pytest.raises(Exception):  # noqa: B017
        solution.extend(path, "other", STEP)
    assert path.read_text() == TEXT
