from dexpaprika_sdk import DexPaprikaClient


def pair_pools(api_url, key, network, first, second):
    client = DexPaprikaClient(base_url=api_url, api_key=key)
    found, cursor = set(), None
    while True:
        page = client.tokens.get_pools(network, first, limit=100, cursor=cursor)
        found |= {pool.id for pool in page.results if any(token.id == second for token in pool.tokens)}
        if not page.has_next_page:
            return found
        cursor = page.next_cursor
