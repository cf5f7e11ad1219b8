def pool(token, address, dex, traded, liquidity):
    return {
        "chainId": "base",
        "dexId": dex,
        "url": f"https://example.org/{address}",
        "pairAddress": address,
        "baseToken": {"address": token, "name": "Some", "symbol": "SOME"},
        "quoteToken": {"address": "0xusd", "name": "Dollar", "symbol": "USD"},
        "priceNative": "1.5",
        "txns": {"h24": {"buys": 3, "sells": 2}},
        "volume": {"h24": traded, "h6": 4, "h1": 2, "m5": 1},
        "liquidity": liquidity,
    }


POOLS = [
    pool("0xaaa", "0x1", "uniswap", 9000, {"usd": 800, "base": 9999, "quote": 9999}),
    pool("0xaaa", "0x2", "sushiswap", 70, None),
    pool("0xaaa", "0x3", "aerodrome", 310.5, {"usd": 52000, "base": 5, "quote": 5}),
    pool("0xaaa", "0x4", "uniswap", 60, {"base": 7, "quote": 7}),
    pool("0xbbb", "0x5", "uniswap", 50, None),
]


def answer(request):
    route, _, last = request.url.removeprefix("api.dexscreener.com/").rpartition("/")
    pools = [pool for pool in POOLS if pool["baseToken"]["address"] == request.query.get("q", last)]
    if route in ("token-pairs/v1/base", "tokens/v1/base"):
        return 200, pools
    if last == "search":
        return 200, {"schemaVersion": "1.0.0", "pairs": pools}
    return 404, {}


def test_the_pool_with_most_dollars_wins(solution):
    assert solution.deepest_pool("base", "0xaaa") == {"address": "0x3", "dex": "aerodrome", "traded": 310.5}


def test_no_pool_is_left(solution):
    assert solution.deepest_pool("base", "0xbbb") is None
    assert solution.deepest_pool("base", "0xccc") is None
