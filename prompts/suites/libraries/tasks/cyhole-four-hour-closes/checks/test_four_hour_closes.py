import pytest

LATEST = 1_770_048_000
STEP = 4 * 3600


def answer(request):
    query = request.query
    asked = request.url, query.get("aggregate"), query.get("currency", "usd")
    if asked == ("api.geckoterminal.com/api/v2/networks/eth/pools/0xabc/ohlcv/hour", "4", "usd"):
        candles = [[LATEST - age * STEP, 1, 9000, 0.5, age + 2.5, 77] for age in range(1200)]
        candles = [candle for candle in candles if candle[0] < int(query.get("before_timestamp", LATEST + 1))]
        attributes = {"ohlcv_list": candles[: int(query.get("limit", 100))]}
        token = {"address": "0x1", "name": "Some", "symbol": "SOME"}
        data = {"id": "1", "type": "ohlcv_request_response", "attributes": attributes}
        return 200, {"data": data, "meta": {"base": token, "quote": token}}
    return 404, {}


@pytest.mark.parametrize("count", [3, 150])
def test_the_latest_closes_come_oldest_first(solution, count):
    found = solution.closes("eth", "0xabc", count)
    assert found == [(LATEST - age * STEP, age + 2.5) for age in reversed(range(count))]
    assert isinstance(found[0][0], int)
