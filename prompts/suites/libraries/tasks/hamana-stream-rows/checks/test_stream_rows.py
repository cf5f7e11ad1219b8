import sqlite3
from contextlib import closing

import pytest


@pytest.fixture
def path(tmp_path):
    with closing(sqlite3.connect(tmp_path / "log.db")) as db, db:
        db.execute("CREATE TABLE log (id INTEGER PRIMARY KEY, note TEXT)")
        db.executemany("INSERT INTO log VALUES (?, ?)", [(n, f"note {n}") for n in range(1, 501)])
    return str(tmp_path / "log.db")


def test_rows_come_as_dicts_in_chunks(solution, path):
    rows = [{"text": f"note {n}", "id": n} for n in range(1, 6)]
    found = solution.chunks(path, "SELECT note AS text, id FROM log WHERE id <= 5", 2)
    assert list(found) == [rows[:2], rows[2:4], rows[4:]]
    assert list(solution.chunks(path, "SELECT * FROM log WHERE id < 0", 2)) == []


def test_later_rows_are_not_fetched_early(solution, path):
    # The last row raises an error when SQLite reaches it.
    sql = "SELECT CASE WHEN id < 500 THEN id ELSE json(note) END AS id FROM log"
    with closing(solution.chunks(path, sql, 3)) as found:
        assert next(found) == [{"id": 1}, {"id": 2}, {"id": 3}]
