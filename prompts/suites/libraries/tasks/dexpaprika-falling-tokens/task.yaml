library: dexpaprika-sdk
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the DexPaprika SDK for Python (the `dexpaprika-sdk` package), write `solution.py` with a function
  `falling_tokens(api_url, network, drop, liquidity)` for a screener. It finds the tokens on a network
  whose price fell by at least `drop` percent (a positive number, such as `20`) over the last 24 hours,
  and which have at least `liquidity` USD of liquidity. Of those, return the five with the highest fully
  diluted valuation, highest first, as tuples of the token's address and that valuation. A network has
  millions of tokens, so let the API do the selecting.

  `api_url` is the address at which the DexPaprika API is served. Use the SDK's typed methods, not raw
  requests.
api:
  require:
    - dexpaprika_sdk.DexPaprikaClient
    - dexpaprika_sdk.api.tokens.TokensAPI.filter
