from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from uuid import UUID

import flask
import pytest


@dataclass
class Stay:
    start: date


@pytest.fixture(params=[lambda value: value, flask.jsonify], ids=["returned", "jsonify"])
def send(request, solution):
    def send(value):
        app = solution.create_app()
        app.add_url_rule("/", "check", lambda: request.param(value))
        return app.test_client().get("/")

    return send


def test_the_new_types(send):
    response = send([{"at": datetime(2026, 3, 1, 9, 30), "on": date(2026, 3, 2), "rooms": {16, 1, 8}}])
    assert response.json == [{"at": "2026-03-01T09:30:00", "on": "2026-03-02", "rooms": [1, 8, 16]}]


def test_the_default_types(send):
    response = send([Decimal("1.50"), UUID(int=1), Stay(date(2026, 3, 2))])
    assert response.json == ["1.50", str(UUID(int=1)), {"start": "2026-03-02"}]


def test_order_and_text_are_kept(send):
    response = send({"zone": "Zürich", "area": 1})
    assert list(response.json) == ["zone", "area"]
    assert "Zürich".encode() in response.data
