from dexpaprika_sdk import DexPaprikaClient


def falling_tokens(api_url, network, drop, liquidity):
    client = DexPaprikaClient(base_url=api_url)
    page = client.tokens.filter(
        network, max_price_change_24h=-drop, min_liquidity=liquidity, sort_by="fdv", limit=5
    )
    return [(token.address, token.fdv_usd) for token in page.results]
