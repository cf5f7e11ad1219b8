library: cyhole
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `cyhole` package, write `solution.py` with a function `deepest_pool(chain, token)`. `chain` is
  a DEX Screener chain name such as `"solana"`, and `token` is a token's address. Among the pools that
  DEX Screener lists for the token on that chain, find the one with the most liquidity in US dollars.
  Return a dict with `"address"` (the pool's), `"dex"` (the exchange's identifier, such as `"raydium"`) and
  `"traded"` (the pool's volume over the last 24 hours, a float).

  Leave out pools whose liquidity in dollars is not reported, and return `None` if no pool is left. Use
  cyhole's typed methods, not raw requests.
api:
  require:
    - cyhole.dex_screener.DexScreener
    - - cyhole.dex_screener.client.DexScreenerClient.get_token_pairs
      - cyhole.dex_screener.client.DexScreenerAsyncClient.get_token_pairs
      - cyhole.dex_screener.DexScreener._get_token_pairs
      - cyhole.dex_screener.client.DexScreenerClient.get_tokens
      - cyhole.dex_screener.client.DexScreenerAsyncClient.get_tokens
      - cyhole.dex_screener.DexScreener._get_tokens
      - cyhole.dex_screener.client.DexScreenerClient.get_search
      - cyhole.dex_screener.client.DexScreenerAsyncClient.get_search
      - cyhole.dex_screener.DexScreener._get_search
