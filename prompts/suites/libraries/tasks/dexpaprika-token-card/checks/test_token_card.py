import pytest

TOKEN = {
    "id": "0xabc",
    "name": "Ether",
    "symbol": "WETH",
    "chain": "base",
    "decimals": 18,
    "added_at": "2024",
}


def window(bought, sold, buys, sells):
    money = {"buy_usd": bought, "sell_usd": sold, "volume_usd": bought + sold, "last_price_usd_change": 1}
    return money | {"buys": buys, "sells": sells, "txns": buys + sells}


@pytest.mark.parametrize(("last_hour", "trades"), [({"1h": window(40, 10, 4, 3)}, 7), ({}, 0)])
def test_the_card_holds_the_tokens_figures(solution, api, last_hour, trades):
    windows = {"24h": window(900, 1150, 60, 70), "6h": window(300, 200, 20, 15), **last_hour}
    summary = {"price_usd": 3100.5, "liquidity_usd": 5e6, **windows}
    api.routes["/networks/base/tokens/0xabc"] = lambda _: (200, TOKEN | {"summary": summary})
    card = solution.token_card(api.url, "base", "0xabc")
    assert card == {"ticker": "WETH", "price": 3100.5, "net_flow": -250, "recent_trades": trades}
