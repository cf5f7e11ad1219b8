import pytest

PRICES = {"MintA": 140.5, "MintB": 0.002}


def answer(request):
    if request.url.endswith("jup.ag/price/v3"):
        mints = request.query["ids"].split(",")
        rest = {"blockId": 7, "decimals": 6, "priceChange24h": 1.5}
        found = {mint: {"usdPrice": PRICES[mint], **rest} for mint in mints if mint in PRICES}
        return 200, found | {mint: None for mint in mints if mint == "MintNull"}
    return 404, {}


def test_each_holding_counts_at_its_price(solution):
    assert solution.portfolio_value({"MintA": 2.5, "MintB": 1000}) == pytest.approx(353.25)


def test_tokens_without_a_price_count_as_nothing(solution):
    assert solution.portfolio_value({"MintAbsent": 9, "MintA": 2, "MintNull": 4}) == pytest.approx(281)
