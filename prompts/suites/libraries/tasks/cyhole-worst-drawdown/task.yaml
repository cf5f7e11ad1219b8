library: cyhole
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `cyhole` package, write `solution.py` with a function `worst_drawdown(api_key, token, start, end)`.
  `token` is the address of a token on Ethereum, and `start` and `end` are timezone-aware datetimes, at most
  three days apart. Take Birdeye's series of hourly prices for the token in that period (plain price points,
  not candles). Return the largest fall from any price to a later one, as a fraction of the earlier price:
  `0.25` for a fall from 8 to 6, and `0.0` if the price never falls.

  `api_key` is a Birdeye key. If Birdeye rejects it (HTTP 401), raise the built-in `PermissionError`. Use
  cyhole's typed methods, not raw requests.
api:
  require:
    - cyhole.birdeye.Birdeye
    - - cyhole.birdeye.client.BirdeyeClient.get_price_historical
      - cyhole.birdeye.client.BirdeyeAsyncClient.get_price_historical
      - cyhole.birdeye.Birdeye._get_price_historical
