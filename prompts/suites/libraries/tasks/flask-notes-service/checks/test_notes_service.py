from urllib.parse import urlsplit

import pytest


def test_notes_are_stored_and_found(solution):
    client = solution.create_app().test_client()
    milk, rent = {"id": 1, "text": "buy milk"}, {"id": 2, "text": "pay rent"}
    client.post("/notes", json={"text": "buy milk"})
    created = client.post("/notes", json={"text": "pay rent"})
    assert (created.status_code, created.json) == (201, rent)
    assert urlsplit(created.headers["Location"]).path == "/notes/2"
    assert client.get("/notes/1").json == milk
    assert client.get("/notes/3").status_code == 404
    assert client.get("/notes").json == [milk, rent]
    assert client.get("/notes?contains=rent").json == [rent]
    assert solution.create_app().test_client().get("/notes").json == []


@pytest.mark.parametrize(
    "body",
    [
        {"json": {"text": ""}},
        {"json": {"text": 5}},
        {"json": ["text"]},
        {"data": "{", "content_type": "application/json"},
        {"data": {"text": "a form"}},
    ],
)
def test_a_bad_body_is_refused(solution, body):
    assert solution.create_app().test_client().post("/notes", **body).status_code == 400
