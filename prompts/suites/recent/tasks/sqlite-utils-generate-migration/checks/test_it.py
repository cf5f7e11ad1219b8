import runpy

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


def test_record(tmp_path):
    path = tmp_path / "migrations.py"
    path.write_text(TEXT)
    assert solution.record(path, "widen", ['db.table("items").add_column("a", str)']) == "widen"
    assert solution.record(path, "widen", ['db.table("items").add_column("b", str)']) == "widen_2"
    db, names = applied(path)
    assert names == ["create", "widen", "widen_2"]
    assert list(db.table("items").columns_dict) == ["id", "a", "b"]
    assert path.read_text().startswith(TEXT)
