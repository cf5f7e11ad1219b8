from dexpaprika_sdk import DexPaprikaClient


def day_range(api_url, network, pool, day):
    client = DexPaprikaClient(base_url=api_url)
    candles = client.pools.get_ohlcv(network, pool, start_date=day, timeframe="1h", limit=24)
    return {
        "low": min(candle.low for candle in candles),
        "high": max(candle.high for candle in candles),
        "busiest": max(candles, key=lambda candle: candle.volume).time_open,
    }
