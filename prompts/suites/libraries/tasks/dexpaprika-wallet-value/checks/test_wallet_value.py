import pytest

PRICES = {f"0x{n:02x}": n / 2 for n in range(1, 24)} | {"0xdead": None}


@pytest.fixture(autouse=True)
def prices(api):
    def answer(query):
        known = sorted(set(query["tokens"].split(",")) & set(PRICES), reverse=True)
        return 200, [{"chain": "base", "id": token, "price_usd": PRICES[token]} for token in known]

    api.routes["/networks/base/multi/prices"] = answer


def test_many_tokens_take_few_requests(solution, api):
    holdings = {f"0x{n:02x}": n for n in range(1, 24)}
    assert solution.wallet_value(api.url, "base", holdings) == pytest.approx(2162)
    assert len(api.requests) == 3


def test_a_token_without_a_price_counts_as_zero(solution, api):
    holdings = {"0xdead": 5, "0xunknown": 7, "0x04": 1.5}
    assert solution.wallet_value(api.url, "base", holdings) == pytest.approx(3)
