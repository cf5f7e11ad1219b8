from dexpaprika_sdk import DexPaprikaClient


def token_card(api_url, network, address):
    token = DexPaprikaClient(base_url=api_url).tokens.get_details(network, address)
    summary = token.summary
    return {
        "ticker": token.symbol,
        "price": summary.price_usd,
        "net_flow": summary.day.buy_usd - summary.day.sell_usd,
        "recent_trades": summary.hour1.txns if summary.hour1 else 0,
    }
