library: cyhole
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `cyhole` package, write `solution.py` with a function `closes(network, pool, count)`. `network`
  is a GeckoTerminal network name such as `"eth"`, `pool` is a pool's address, and `count` is between 1 and
  1,000. Ask GeckoTerminal for the pool's latest `count` four-hour candles, priced in US dollars. Return them
  oldest first, as a list of tuples `(time, close)`: the candle's Unix time as an int, and its closing price.

  Let the service form the four-hour candles. There is no API key. Use cyhole's typed methods, not raw
  requests.
api:
  require:
    - cyhole.gecko.Gecko
    - - cyhole.gecko.client.GeckoClient.get_pool_ohlcv
      - cyhole.gecko.client.GeckoAsyncClient.get_pool_ohlcv
      - cyhole.gecko.Gecko._get_pool_ohlcv
