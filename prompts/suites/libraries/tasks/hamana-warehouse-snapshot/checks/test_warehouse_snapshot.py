import sqlite3
from contextlib import closing

import oracledb
from hamana.connector.db import oracle

LOGIN = {"server": "dwh.invalid", "port": 1599, "service_name": "SALES", "username": "ann", "secret": "pw"}
TYPES = {"CITY": oracledb.DB_TYPE_VARCHAR, "TOTAL": oracledb.DB_TYPE_NUMBER}


class Cursor(sqlite3.Cursor):
    @property
    def description(self):
        return [(name, TYPES.get(name), *rest) for name, _, *rest in super().description]


class Warehouse(sqlite3.Connection):
    """Stands in for the Oracle driver's connection."""

    def __init__(self, dsn, params):
        target = oracledb.ConnectParams()
        target.parse_connect_string(dsn)
        assert (target.host, target.port, target.service_name, params.user) == (
            "dwh.invalid",
            1599,
            "SALES",
            "ann",
        )
        super().__init__(":memory:")
        self.executescript(
            "CREATE TABLE sales (CITY, TOTAL); INSERT INTO sales VALUES ('Oslo', 12.5), ('Turin', 7.25);"
        )

    def cursor(self):
        return Cursor(self)


def test_a_snapshot_is_taken_once(solution, tmp_path, monkeypatch):
    monkeypatch.setattr(oracle, "Connection", Warehouse)
    path, everything, some = (
        str(tmp_path / "local.db"),
        "SELECT * FROM sales",
        "SELECT * FROM sales WHERE TOTAL < 9",
    )
    assert solution.snapshot(LOGIN, everything, path, "march") is True
    assert solution.snapshot(LOGIN, some, path, "march") is False
    assert solution.snapshot(LOGIN, some, path, "april") is True
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("SELECT city, total FROM march").fetchall() == [("Oslo", 12.5), ("Turin", 7.25)]
        assert db.execute("SELECT city, total FROM april").fetchall() == [("Turin", 7.25)]
