import pytest

TOKENS = [
    {
        "address": f"0x{n}",
        "chain": "base",
        "fdv_usd": 1000.0 * n,
        "volume_usd_24h": 9000.0 - n,
        "liquidity_usd": 50_000 if n % 2 else 500,
        "price_change_percentage_24h": [-35, -10, 25][n % 3],
    }
    for n in range(1, 3001)
]


def search(query):
    rows = TOKENS
    for name, bound in query.items():
        field, _, side = name.rpartition("_")
        if field in TOKENS[0]:
            sign = 1 if side == "min" else -1
            rows = [row for row in rows if sign * row[field] >= sign * float(bound)]
    rows = sorted(rows, key=lambda row: row.get(query["order_by"], 0), reverse=query["sort"] == "desc")
    start = int(query.get("cursor", 0))
    end = start + int(query.get("limit", 10))
    more = end < len(rows)
    return 200, {"results": rows[start:end], "has_next_page": more, "next_cursor": str(end) if more else None}


@pytest.mark.parametrize(
    ("drop", "liquidity", "expected"),
    [(20, 10_000, [2997, 2991, 2985, 2979, 2973]), (5, 100, [3000, 2998, 2997, 2995, 2994]), (50, 100, [])],
)
def test_the_largest_liquid_losers_are_found(solution, api, drop, liquidity, expected):
    api.routes["/networks/base/tokens/search"] = search
    found = solution.falling_tokens(api.url, "base", drop, liquidity)
    assert list(found) == [(f"0x{n}", 1000.0 * n) for n in expected]
