from dexpaprika_sdk import DexPaprikaClient


def falling_tokens(api_url, network, drop, liquidity):
    client = DexPaprikaClient(base_url=api_url)
    page = client.tokens.filter(
        network, price_change_percentage_24h_max=-drop, liquidity_usd_min=liquidity, sort_by="fdv", limit=5
    )
    return [(token.address, token.fdv_usd) for token in page.results]
