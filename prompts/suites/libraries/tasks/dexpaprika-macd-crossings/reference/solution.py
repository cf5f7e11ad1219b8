from itertools import pairwise

from dexpaprika_sdk import DexPaprikaClient


def bullish_crossings(api_url, network, pool):
    client = DexPaprikaClient(base_url=api_url)
    macd = client.pools.get_indicator(
        network, pool, "macd", interval="1h", limit=20, fast_period=8, slow_period=21, signal_period=5
    )
    return [
        now.timestamp
        for before, now in pairwise(macd.data)
        if before.macd <= before.signal and now.macd > now.signal
    ]
