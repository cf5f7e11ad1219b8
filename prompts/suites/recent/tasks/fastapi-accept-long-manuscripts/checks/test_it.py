import pytest
import solution
from fastapi.routing import APIRoute, iter_route_contexts
from fastapi.testclient import TestClient

MIB = 2**20


def post(path, size, fields):
    parts = {"text": (None, "x" * size)} | {f"extra{n}": (None, "y") for n in range(fields - 1)}
    return TestClient(solution.app).post(path, files=parts)


@pytest.mark.parametrize(
    "path, size, fields", [("/manuscripts", 4 * MIB, 1), ("/manuscripts", 5, 9), ("/comments", 900, 3)]
)
def test_accepted(path, size, fields):
    assert post(path, size, fields).json() == {"length": size}


@pytest.mark.parametrize(
    "path, size, fields", [("/manuscripts", 4 * MIB + 1, 1), ("/comments", 2 * MIB, 1), ("/comments", 5, 4)]
)
def test_refused(path, size, fields):
    assert 400 <= post(path, size, fields).status_code < 500


def test_declared_on_ordinary_routes():
    paths = solution.app.openapi()["paths"]
    assert "requestBody" in paths["/manuscripts"]["post"] and "requestBody" in paths["/comments"]["post"]
    routes = [context.route for context in iter_route_contexts(solution.app.routes) if context.path in paths]
    assert {type(route) for route in routes} == {APIRoute}
