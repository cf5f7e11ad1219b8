from dexpaprika_sdk import DexPaprikaClient

BATCH = 10


def wallet_value(api_url, network, holdings):
    client = DexPaprikaClient(base_url=api_url)
    addresses = list(holdings)
    total = 0.0
    for start in range(0, len(addresses), BATCH):
        for price in client.tokens.get_prices(network, addresses[start : start + BATCH]):
            total += holdings[price.id] * (price.price_usd or 0)
    return total
