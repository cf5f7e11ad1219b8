library: dexpaprika-sdk
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the DexPaprika SDK for Python (the `dexpaprika-sdk` package), write `solution.py` with a function
  `day_range(api_url, network, pool, day)`. `pool` is a pool's address and `day` a date such as
  `"2026-03-14"`. From the pool's 24 hourly candles of that day (UTC), return a dict with `"low"` and
  `"high"`, the lowest and the highest price of the day, and `"busiest"`, the time at which the candle
  with the most volume opened, as the API spells it.

  `api_url` is the address at which the DexPaprika API is served. Use the SDK's typed methods, not raw
  requests.
api:
  require:
    - dexpaprika_sdk.DexPaprikaClient
    - dexpaprika_sdk.api.pools.PoolsAPI.get_ohlcv
