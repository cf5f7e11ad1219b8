PAIRS = [("0xa", "0xc"), ("0xb", "0xc"), ("0xa", "0xb"), ("0xa", "0xd"), ("0xb", "0xa")]
POOLS = [{"id": f"pool{n}", "chain": "base", "tokens": [{"id": t} for t in PAIRS[n % 5]]} for n in range(320)]


def search(query):
    rows = [pool for pool in POOLS if {"id": query["token_address"]} in pool["tokens"]]
    start = int(query.get("cursor", 0))
    end = start + int(query.get("limit", 10))
    more = end < len(rows)
    return 200, {"results": rows[start:end], "has_next_page": more, "next_cursor": str(end) if more else None}


def test_the_pairs_pools_are_gathered_from_every_page(solution, api):
    api.routes["/networks/base/pools/search"] = search
    found = solution.pair_pools(api.url, "test-key", "base", "0xa", "0xb")
    assert found == {f"pool{n}" for n in range(320) if n % 5 in (2, 4)}
    assert {request["key"] for request in api.requests if "cursor" in request["query"]} == {"test-key"}
