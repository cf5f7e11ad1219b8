library: dexpaprika-sdk
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the DexPaprika SDK for Python (the `dexpaprika-sdk` package), write `solution.py` with a function
  `pair_pools(api_url, key, network, first, second)`. `first` and `second` are token addresses. Return the
  set of the addresses of all pools on the network in which these two tokens trade against each other.
  Either token may be in several hundred pools, so go through every page of results. `key` is our API key,
  without which the API gives only the first page.

  `api_url` is the address at which the DexPaprika API is served. Use the SDK's typed methods, not raw
  requests.
api:
  require:
    - dexpaprika_sdk.DexPaprikaClient
    - dexpaprika_sdk.api.tokens.TokensAPI.get_pools
  forbid:
    - dexpaprika_sdk.api.tokens.TokensAPI.get_pools(address=)
    - dexpaprika_sdk.api.tokens.TokensAPI.get_pools(reorder=)
