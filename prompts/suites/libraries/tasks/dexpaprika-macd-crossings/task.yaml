library: dexpaprika-sdk
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the DexPaprika SDK for Python (the `dexpaprika-sdk` package), write `solution.py` with a function
  `bullish_crossings(api_url, network, pool)`, where `pool` is a pool's address. Have the API compute the
  pool's MACD on hourly candles, with periods of 8 (fast), 21 (slow) and 5 (signal), for the latest 20
  candles. Return the times, as the API spells them and oldest first, of those candles at which the MACD
  line is above the signal line after being at or below it one candle earlier. The first of the 20 never
  counts.

  `api_url` is the address at which the DexPaprika API is served. Use the SDK's typed methods, not raw
  requests.
api:
  require:
    - dexpaprika_sdk.DexPaprikaClient
    - dexpaprika_sdk.api.pools.PoolsAPI.get_indicator
