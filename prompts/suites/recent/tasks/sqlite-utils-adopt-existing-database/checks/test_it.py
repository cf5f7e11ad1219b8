import solution
from sqlite_utils import Database


def test_schema_is_recreated():
    old, new = Database(memory=True), Database(memory=True)
    old.table("notes").insert({"id": 1, "text": "hello"}, pk="id").enable_fts(["text"], create_triggers=True)
    old.table("notes").create_index(["text"])
    old.create_view("ids", "select id from notes")
    source = solution.first_step(old)
    for db in (new, new, old):
        exec(source, {"db": db})
    names = "select type, name from sqlite_master order by name"
    assert list(new.query(names)) == list(old.query(names))
    assert (new.table("notes").count, old.table("notes").count) == (0, 1)
