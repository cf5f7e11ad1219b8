from datetime import UTC, datetime, timedelta

HOUR = timedelta(hours=1)
MIDNIGHT = datetime(2026, 3, 14, tzinfo=UTC)
# By hours from midnight. The days before and after have the greater extremes.
UNUSUAL = {
    -1: {"low": 1, "volume": 9000},
    0: {"low": 7.5},
    17: {"volume": 800},
    23: {"high": 14.25},
    24: {"high": 99, "volume": 9000},
}


def moment(text):
    if text.isdigit():
        return datetime.fromtimestamp(int(text), UTC)
    parsed = datetime.fromisoformat(text)
    return parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)


def candle(hour):
    opens = MIDNIGHT + hour * HOUR
    times = {"time_open": f"{opens:%FT%TZ}", "time_close": f"{opens + HOUR:%FT%TZ}"}
    return times | {"open": 10, "high": 11, "low": 9, "close": 10, "volume": 100} | UNUSUAL.get(hour, {})


def candles(query):
    if query["interval"] != "1h":
        return 400, {"message": "only hourly candles are kept"}
    start, end = moment(query["start"]), moment(query.get("end", "2027-01-01"))
    hours = [hour for hour in range(-24, 48) if start <= MIDNIGHT + hour * HOUR < end]
    return 200, [candle(hour) for hour in hours[: int(query["limit"])]]


def test_the_whole_day_counts_and_no_other(solution, api):
    api.routes["/networks/ethereum/pools/0xabc/ohlcv"] = candles
    found = solution.day_range(api.url, "ethereum", "0xabc", "2026-03-14")
    assert found == {"low": 7.5, "high": 14.25, "busiest": "2026-03-14T17:00:00Z"}
