import gzip
import hashlib

import pytest
import requests

CONTENT = bytes(range(256)) * 1000


@pytest.mark.parametrize("zipped", [False, True])
def test_content_of_exactly_the_limit_is_saved(solution, server, tmp_path, zipped):
    headers, body = ({"Content-Encoding": "gzip"}, gzip.compress(CONTENT)) if zipped else ({}, CONTENT)
    server.answer = lambda request: (200, headers, body)
    digest = solution.download(server.url, str(tmp_path / "out"), len(CONTENT))
    assert digest == hashlib.sha256(CONTENT).hexdigest()
    assert (tmp_path / "out").read_bytes() == CONTENT


def test_a_huge_body_is_dropped_early(solution, server, tmp_path):
    pieces = iter([CONTENT] * 800)
    server.answer = lambda request: (200, {}, pieces)
    with pytest.raises(ValueError):
        solution.download(server.url, str(tmp_path / "out"), 300_000)
    assert list(pieces), "the whole body was read"
    assert not (tmp_path / "out").exists()


def test_an_error_status_leaves_no_file(solution, server, tmp_path):
    server.answer = lambda request: (404, {}, b"gone")
    with pytest.raises(requests.HTTPError):
        solution.download(server.url, str(tmp_path / "out"), 1000)
    assert not (tmp_path / "out").exists()
