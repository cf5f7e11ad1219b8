import sqlite3
from contextlib import closing

import pytest


class Connection(sqlite3.Connection):
    closed = False

    def close(self):
        self.closed = True
        super().close()


@pytest.fixture
def opened():
    return []


@pytest.fixture
def app(solution, tmp_path, opened):
    def connect():
        opened.append(sqlite3.connect(tmp_path / "stock.db", factory=Connection))
        return opened[-1]

    with closing(sqlite3.connect(tmp_path / "stock.db")) as database:
        database.execute("CREATE TABLE stock (item TEXT PRIMARY KEY, amount INTEGER)")
    return solution.create_app(connect)


def test_the_command_feeds_the_route(app, opened):
    for amount, total in [("5", "5"), ("3", "8")]:
        result = app.test_cli_runner().invoke(args=["restock", "bolt", amount])
        assert (result.exit_code, result.stdout.strip()) == (0, total)
    assert app.test_client().get("/stock/bolt").json == {"item": "bolt", "amount": 8}
    assert app.test_client().get("/stock/nut").status_code == 404
    assert [connection.closed for connection in opened] == [True] * 4


def test_health_needs_no_database(app, opened):
    assert app.test_client().get("/health").status_code == 200
    assert opened == []


def test_a_failure_closes_the_connection(app, opened, tmp_path):
    with closing(sqlite3.connect(tmp_path / "stock.db")) as database:
        database.execute("DROP TABLE stock")
    app.test_client().get("/stock/bolt")
    app.test_cli_runner().invoke(args=["restock", "bolt", "1"])
    assert [connection.closed for connection in opened] == [True, True]
