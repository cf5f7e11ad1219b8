import solution
from sqlite_utils import Database, Migrations


def test_nothing_changes():
    db, migrations = Database(memory=True), Migrations("shop")

    @migrations()
    def create(db):
        db.table("items").create({"id": int})

    @migrations(transactional=False)
    def compact(db):
        raise AssertionError("it must not run")

    assert tuple(solution.rehearse(migrations, db)) == (["create"], ["compact"])
    assert db.table_names() == []


def test_failure():
    migrations = Migrations("shop")

    @migrations()
    def broken(db):
        db.execute("drop table missing")

    assert solution.rehearse(migrations, Database(memory=True)) is None
