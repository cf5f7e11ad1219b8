from datetime import UTC, datetime, timedelta

import pytest

START = datetime(2026, 4, 1, tzinfo=UTC)


def transfer(minute, sender, receiver="Wallet", mint="Mint", amount=1_500_000):
    time = START + timedelta(minutes=minute)
    return {
        "block_id": 5000 + minute,
        "trans_id": f"Signature{minute}",
        "block_time": int(time.timestamp()),
        "time": f"{time:%FT%T}.000Z",
        "activity_type": "ACTIVITY_SPL_TRANSFER",
        "from_address": sender,
        "to_address": receiver,
        "token_address": mint,
        "token_decimals": 6,
        "amount": amount,
        "flow": "in" if receiver == "Wallet" else "out",
    }


TRANSFERS = [
    transfer(2000, "Late"),
    transfer(300, "Wallet", receiver="Ann"),
    transfer(200, "Ann", mint="OtherMint"),
    *(transfer(minute, "Ann") for minute in range(110, 6, -1)),
    transfer(5, "Bob", amount=250_000),
    transfer(-60, "Early"),
]
FILTERS = {"from": "from_address", "to": "to_address", "token": "token_address", "flow": "flow"}


def answer(request):
    if request.headers["token"] != "key":
        return 401, {}
    query = dict(request.query)
    asked = request.url.removeprefix("pro-api.solscan.io/v2.0/"), query["address"]
    if asked == ("token/transfer", "Mint"):
        query["token"] = "Mint"
    elif asked != ("account/transfer", "Wallet"):
        return 404, {}
    first, last = map(int, query.get("block_time[]", "0,9999999999").split(","))
    rows = [row for row in TRANSFERS if first <= row["block_time"] <= last]
    rows = [
        row for row in rows if all(query.get(name, row[key]) == row[key] for name, key in FILTERS.items())
    ]
    page, size = int(query.get("page", 1)), int(query.get("page_size", 10))
    return 200, {"success": True, "data": rows[(page - 1) * size : page * size]}


def test_only_what_came_in_during_the_period_counts(solution):
    found = solution.received("key", "Wallet", "Mint", START, START + timedelta(days=1))
    assert found == pytest.approx({"Ann": 156, "Bob": 0.25})
