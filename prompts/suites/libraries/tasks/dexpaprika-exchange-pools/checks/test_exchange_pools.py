import pytest

DETAILS = {
    "protocol": "amm",
    "volume_usd_24h": 1,
    "txns_24h": 1,
    "pools_count": 5,
    "created_at": "2024-01-01",
}
DEXES = [
    {"id": f"dex{n}", "dex_id": f"dex{n}", "dex_name": f"Swap V{n + 1}", "chain": "base", **DETAILS}
    for n in range(15)
]
POOLS = [
    {"id": f"{dex['id']}-pool{n}", "chain": "base", "dex_id": dex["id"], "volume_usd_24h": volume}
    for dex in DEXES
    for n, volume in enumerate([30, 10, 50, 20, 40])
]


def dexes(query):
    page, limit = max(int(query["page"]), 1), int(query["limit"])
    info = {"page": page, "limit": limit, "total_items": len(DEXES), "total_pages": -(-len(DEXES) // limit)}
    return 200, {"dexes": DEXES[(page - 1) * limit : page * limit], "page_info": info}


def named(query):
    return 200, {"dexes": [dex for dex in DEXES if query["query"].lower() in dex["dex_name"].lower()]}


def search(query):
    rows = [pool for pool in POOLS if query.get("dex_name") in (None, pool["dex_id"])]
    rows = sorted(rows, key=lambda row: row.get(query["order_by"], 0), reverse=query["sort"] == "desc")
    start = int(query.get("cursor", 0))
    end = start + int(query.get("limit", 10))
    more = end < len(rows)
    return 200, {"results": rows[start:end], "has_next_page": more, "next_cursor": str(end) if more else None}


@pytest.fixture(autouse=True)
def routes(api):
    api.routes = {"/networks/base/dexes": dexes, "/networks/base/pools/search": search, "/search": named}


@pytest.mark.parametrize(("name", "dex"), [("Swap V3", "dex2"), ("Swap V14", "dex13")])
def test_an_exchange_is_found_by_its_name(solution, api, name, dex):
    assert list(solution.exchange_pools(api.url, "base", name)) == [f"{dex}-pool{n}" for n in (2, 4, 0)]


def test_an_unknown_exchange_is_refused(solution, api):
    with pytest.raises(LookupError):
        solution.exchange_pools(api.url, "base", "Nowhere")
