from dexpaprika_sdk import DexPaprikaClient


def deepest_pools(api_url, network, count):
    client = DexPaprikaClient(base_url=api_url)
    page = client.pools.list_by_network(network, limit=count, order_by="liquidity_usd", sort="desc")
    return [(pool.id, pool.liquidity_usd, pool.volume_usd) for pool in page.pools]
