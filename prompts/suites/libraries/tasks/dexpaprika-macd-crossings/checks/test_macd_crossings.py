WANTED = {
    "indicator": "macd",
    "interval": "1h",
    "fast_period": "8",
    "slow_period": "21",
    "signal_period": "5",
}
GAPS = [-1, 2, -1, -1, 1, 2, -1, -2, 0, 3, 1, 1, -1, 0, -1, -2, 2, 1, 1, 1, -1, -1, -2, 1]
POINTS = [
    {"timestamp": f"2026-03-14T{hour:02}:00:00Z", "macd": 5 + gap, "signal": 5, "histogram": gap}
    for hour, gap in enumerate(GAPS)
]


def indicator(query):
    if not WANTED.items() <= query.items():
        return 400, {"message": f"expected {WANTED}"}
    points = POINTS[-int(query.get("limit", 100)) :]
    return 200, {"network": "base", "indicator": "macd", "interval": "1h", "data": points}


def test_upward_crossings_among_the_latest_candles_are_found(solution, api):
    api.routes["/networks/base/pools/0xabc/indicators"] = indicator
    found = solution.bullish_crossings(api.url, "base", "0xabc")
    assert list(found) == [f"2026-03-14T{hour:02}:00:00Z" for hour in (9, 16, 23)]
