from dexpaprika_sdk import DexPaprikaClient


def exchange_pools(api_url, network, exchange):
    client = DexPaprikaClient(base_url=api_url)
    for dex in client.dexes.list(network, limit=100).dexes:
        if dex.name == exchange:
            page = client.dexes.get_pools(network, dex.dex_id, limit=3, order_by="volume_usd_24h")
            return [pool.id for pool in page.results]
    raise LookupError(f"{network} has no exchange named {exchange}")
