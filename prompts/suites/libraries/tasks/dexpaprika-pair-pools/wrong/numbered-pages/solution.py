from dexpaprika_sdk import DexPaprikaClient


def pair_pools(api_url, key, network, first, second):
    client = DexPaprikaClient(base_url=api_url, api_key=key)
    found, number = set(), 0
    while True:
        page = client.tokens.get_pools(network, first, address=second, page=number, limit=100)
        found |= {pool.id for pool in page.pools}
        number += 1
        if number >= page.page_info.total_pages:
            return found
