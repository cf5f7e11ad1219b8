library: dexpaprika-sdk
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the DexPaprika SDK for Python (the `dexpaprika-sdk` package), write `solution.py` with a function
  `deepest_pools(api_url, network, count)`. It returns the `count` pools (100 at most) that hold the most
  liquidity on a network such as `"solana"`, largest first. Each is a tuple of the pool's address, its
  liquidity in USD, and its USD volume over the last 24 hours.

  `api_url` is the address at which the DexPaprika API is served. Use the SDK's typed methods, not raw
  requests.
api:
  require:
    - dexpaprika_sdk.DexPaprikaClient
    - [dexpaprika_sdk.api.pools.PoolsAPI.list_by_network, dexpaprika_sdk.api.pools.PoolsAPI.filter]
  forbid:
    - dexpaprika_sdk.api.pools.PoolsAPI.list
