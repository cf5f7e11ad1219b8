import pytest

POOLS = [
    {"id": f"pool{n}", "chain": "solana", "liquidity_usd": 1000.0 * n, "volume_usd_24h": 500.0 - n}
    for n in range(1, 31)
]


def search(query):
    rows = POOLS
    rows = sorted(rows, key=lambda row: row.get(query["order_by"], 0), reverse=query["sort"] == "desc")
    start = int(query.get("cursor", 0))
    end = start + int(query.get("limit", 10))
    more = end < len(rows)
    return 200, {"results": rows[start:end], "has_next_page": more, "next_cursor": str(end) if more else None}


@pytest.mark.parametrize("count", [2, 25])
def test_the_pools_with_most_liquidity_come_first(solution, api, count):
    api.routes["/networks/solana/pools/search"] = search
    expected = [(f"pool{n}", 1000.0 * n, 500.0 - n) for n in range(30, 30 - count, -1)]
    assert list(solution.deepest_pools(api.url, "solana", count)) == expected
