import pytest
import requests


@pytest.fixture
def first(server):
    pages = {
        "/v1/items": (
            {"Link": '</v1/end>; rel="last", <more?ids=3,4>; rel="next"', "Set-Cookie": "cursor=c1; Path=/"},
            b"[1, 2]",
        ),
        "/v1/more?ids=3,4": ({"Link": f'<{server.url}/v1/end>; rel="next"'}, b"[]"),
        "/v1/end": ({"Link": '</v1/items>; rel="first"'}, b"[5]"),
    }

    def answer(request):
        if request.headers["Authorization"] != "Bearer t0k":
            return 401, {}, b"[]"
        if request.path != "/v1/items" and request.headers["Cookie"] != "cursor=c1":
            return 400, {}, b"[]"
        return 200, *pages[request.path]

    server.answer = answer
    return f"{server.url}/v1/items"


def test_every_page_is_read(solution, first):
    assert list(solution.all_items(first, "t0k")) == [1, 2, 5]


def test_pages_are_fetched_on_demand(solution, server, first):
    items = solution.all_items(first, "t0k")
    assert [next(items), next(items)] == [1, 2]
    assert len(server.seen) == 1


def test_an_error_status_raises(solution, first):
    with pytest.raises(requests.HTTPError):
        list(solution.all_items(first, "expired"))
