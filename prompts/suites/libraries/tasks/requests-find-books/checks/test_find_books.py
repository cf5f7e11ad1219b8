from urllib.parse import parse_qs, urlsplit

import pytest
import requests


def test_the_query_is_encoded_and_the_titles_come_back(solution, server):
    server.answer = lambda request: (200, {}, b'{"books": [{"title": "Kim"}, {"title": "Emma"}]}')
    assert solution.find_books(server.url, "war & café #1", ["sci+fi", "crime"]) == ["Kim", "Emma"]
    url = urlsplit(server.seen[0].path)
    assert (server.seen[0].command, url.path) == ("GET", "/books")
    assert parse_qs(url.query) == {"q": ["war & café #1"], "genre": ["sci+fi", "crime"]}


def test_not_found_is_an_empty_list(solution, server):
    server.answer = lambda request: (404, {}, b"nothing here")
    assert solution.find_books(server.url, "x", []) == []


@pytest.mark.parametrize("status", [403, 500])
def test_other_errors_raise(solution, server, status):
    server.answer = lambda request: (status, {}, b'{"books": []}')
    with pytest.raises(requests.HTTPError):
        solution.find_books(server.url, "x", [])
