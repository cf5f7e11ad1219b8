from datetime import UTC, datetime, timedelta

import pytest

START = datetime(2026, 2, 3, tzinfo=UTC)
HOUR = timedelta(hours=1)
# From the hour before START on.
PRICES = [90, 5, 8, 7, 10, 9, 6, 12, 11, 1]


def answer(request):
    if request.headers["X-API-KEY"] != "good-key":
        return 401, {"success": False, "message": "Unauthorized"}
    query = request.query
    asked = request.headers["x-chain"], query["address"], query.get("address_type"), query.get("type")
    if request.url.endswith("/defi/history_price") and asked == ("ethereum", "0xabc", "token", "1H"):
        points = {int((START + hour * HOUR).timestamp()): price for hour, price in enumerate(PRICES, -1)}
        period = range(int(query["time_from"]), int(query["time_to"]) + 1)
        items = [{"unixTime": time, "value": price} for time, price in points.items() if time in period]
        return 200, {"success": True, "data": {"items": items}}
    return 404, {}


def test_the_largest_fall_within_the_period(solution):
    assert solution.worst_drawdown("good-key", "0xabc", START, START + 7 * HOUR) == pytest.approx(0.4)
    assert solution.worst_drawdown("good-key", "0xabc", START, START + HOUR) == 0


def test_a_rejected_key(solution):
    with pytest.raises(PermissionError):
        solution.worst_drawdown("bad-key", "0xabc", START, START + HOUR)
