import pytest


def step(label):
    amounts = {"inputMint": "MintA", "outputMint": "MintB", "inAmount": "1", "outAmount": "1"}
    return {"swapInfo": {"ammKey": "Key", "label": label, **amounts}, "percent": 100}


def answer(request):
    if request.url != "api.jup.ag/swap/v2/order" or request.headers["x-api-key"] != "pro-key":
        return 401, {}
    query = request.query
    if query["outputMint"] == "MintIsolated":
        return 400, {"errorCode": "COULD_NOT_FIND_ANY_ROUTE", "error": "Could not find any route"}
    if (query["inputMint"], query["outputMint"]) != ("MintA", "MintB"):
        return 400, {"errorCode": "INVALID_REQUEST", "error": "Unknown mint"}
    bought, slippage = 3 * int(query["amount"]), int(query.get("slippageBps", 10))
    return 200, {
        "inputMint": "MintA",
        "outputMint": "MintB",
        "inAmount": query["amount"],
        "outAmount": str(bought),
        "otherAmountThreshold": str(bought * (10000 - slippage) // 10000),
        "swapMode": "ExactIn",
        "slippageBps": slippage,
        "routePlan": [step("Whirlpool"), step("Meteora DLMM")],
        "requestId": "r1",
    }


def test_the_amounts_and_the_route(solution):
    found = solution.preview("pro-key", "MintA", "MintB", 1_000_000, 1.5)
    assert found == {"expected": 3_000_000, "at_least": 2_955_000, "venues": ["Whirlpool", "Meteora DLMM"]}


def test_only_a_missing_route_gives_none(solution):
    assert solution.preview("pro-key", "MintA", "MintIsolated", 5, 0.5) is None
    with pytest.raises(Exception):  # noqa: B017 - the prompt leaves the type open
        solution.preview("pro-key", "MintA", "MintUnknown", 5, 0.5)
