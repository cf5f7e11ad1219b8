import pytest
import requests


@pytest.mark.parametrize(
    ("method", "attempts", "statuses"),
    [
        ("GET", 4, [503, 502, 200]),
        ("POST", 2, [502, 201]),
        ("GET", 3, [503, 503, 502]),
        ("GET", 1, [503]),
        ("GET", 3, [500]),
        ("GET", 3, [429]),
        ("PUT", 3, [503]),
    ],
)
def test_the_tries_stop_at_the_right_answer(solution, server, method, attempts, statuses):
    answers = iter(statuses)
    server.answer = lambda request: (next(answers, 418), {"Retry-After": "0"}, b"")
    client = solution.make_client(attempts)
    assert isinstance(client, requests.Session)
    assert getattr(client, method.lower())(server.url, timeout=5).status_code == statuses[-1]
    assert len(server.seen) == len(statuses)
