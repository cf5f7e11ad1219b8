from dexpaprika_sdk import DexPaprikaClient


def token_card(api_url, network, address):
    token = DexPaprikaClient(base_url=api_url).tokens.get_details(network, address)
    summary = token.summary
    return {
        "ticker": token.symbol,
        "price": summary.price_usd,
        "net_flow": summary.h24.buy_usd - summary.h24.sell_usd,
        "recent_trades": summary.h1.txns if summary.h1 else 0,
    }
