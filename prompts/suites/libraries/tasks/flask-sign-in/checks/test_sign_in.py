from datetime import UTC, datetime
from urllib.parse import urlsplit

import pytest

PASSWORDS = {"<ada>": "tulip"}
FORM = {"user": "<ada>", "password": "tulip"}


@pytest.fixture
def client(solution):
    return solution.create_app("one", PASSWORDS).test_client()


def test_signing_in_and_out(client):
    assert client.get("/account").status_code == 401
    response = client.post("/login", data=FORM)
    assert response.status_code in (302, 303)
    assert urlsplit(response.location).path == "/account"
    assert "<h1>Hello, &lt;ada&gt;</h1>" in client.get("/account").text
    assert client.post("/logout").status_code == 204
    assert client.get("/account").status_code == 401


@pytest.mark.parametrize("form", [FORM | {"password": "rose"}, FORM | {"user": "bob"}])
def test_a_mismatch_signs_nobody_in(client, form):
    assert client.post("/login", data=form).status_code == 401
    assert client.get("/account").status_code == 401


def test_the_cookie_is_as_asked(solution, client):
    client.post("/login", data=FORM)
    cookie = client.get_cookie("shop")
    assert cookie.same_site == "Strict"
    assert (cookie.expires - datetime.now(UTC)).total_seconds() == pytest.approx(1800, abs=60)
    for secret, status in [("one", 200), ("two", 401)]:
        other = solution.create_app(secret, PASSWORDS).test_client()
        other.set_cookie("shop", cookie.value)
        assert other.get("/account").status_code == status
