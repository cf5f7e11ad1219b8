def asset(number, collection):
    return {
        "interface": "V1_NFT",
        "id": f"Asset{number}",
        "grouping": [{"group_key": "collection", "group_value": collection}] if collection else [],
        "ownership": {"frozen": False, "delegated": False, "ownership_model": "single", "owner": "Wallet"},
        "burnt": False,
    }


HELD = ["Cats"] * 990 + [None] * 5 + ["Owls"] * 40 + ["Cats", "Bees"]
ASSETS = [asset(number, collection) for number, collection in enumerate(HELD)]


def answer(request):
    if request.url != "devnet.helius-rpc.com/" or request.query["api-key"] != "key":
        return 401, {}
    params = request.json["params"]
    page, limit = params.get("page", 1), params.get("limit", 1000)
    if request.json["method"] in ("getAssetsByOwner", "searchAssets") and page >= 1 and limit <= 1000:
        items = ASSETS[(page - 1) * limit : page * limit] if params["ownerAddress"] == "Wallet" else []
        result = {"total": len(items), "limit": limit, "page": page, "items": items}
        return 200, {"jsonrpc": "2.0", "id": request.json["id"], "result": result}
    return 404, {}


def test_every_page_is_counted(solution):
    assert solution.collection_counts("key", "Wallet") == {"Cats": 991, "Owls": 40, "Bees": 1}


def test_an_empty_wallet(solution):
    assert solution.collection_counts("key", "Empty") == {}
