import flask
import pytest


@pytest.fixture
def client(solution):
    app = solution.create_app()
    app.add_url_rule("/taken", "check_taken", lambda: flask.abort(409))
    app.add_url_rule("/broken", "check_broken", lambda: 1 / 0)
    return app.test_client()


@pytest.mark.parametrize(
    ("method", "path", "status", "name"),
    [
        ("GET", "/nowhere", 404, "Not Found"),
        ("POST", "/ping", 405, "Method Not Allowed"),
        ("GET", "/taken", 409, "Conflict"),
        ("GET", "/broken", 500, "Internal Server Error"),
    ],
)
def test_errors_are_json(client, method, path, status, name):
    response = client.open(path, method=method, headers={"X-Request-ID": "r-1"})
    assert (response.status_code, response.json) == (status, {"status": status, "error": name})
    assert response.headers["X-Request-ID"] == "r-1"


def test_a_wrong_method_names_the_right_ones(client):
    assert "GET" in client.post("/ping").headers["Allow"]


def test_each_request_gets_an_id_of_its_own(client):
    first, second = client.get("/ping"), client.get("/ping")
    assert first.json == {"ok": True}
    assert first.headers["X-Request-ID"] != second.headers["X-Request-ID"]
