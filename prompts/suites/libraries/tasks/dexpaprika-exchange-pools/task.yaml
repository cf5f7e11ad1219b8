library: dexpaprika-sdk
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the DexPaprika SDK for Python (the `dexpaprika-sdk` package), write `solution.py` with a function
  `exchange_pools(api_url, network, exchange)`. `exchange` is the name of a decentralised exchange as
  people see it, such as `"Uniswap V3"`; the API's identifier for it cannot be guessed from that name.
  Return the addresses of the three pools of that exchange on the network that had the most volume in the
  last 24 hours, highest first. Raise `LookupError` if the network has no exchange of that name. No
  network has more than 100 exchanges.

  `api_url` is the address at which the DexPaprika API is served. Use the SDK's typed methods, not raw
  requests.
api:
  require:
    - dexpaprika_sdk.DexPaprikaClient
    - dexpaprika_sdk.api.pools.PoolsAPI.list_by_dex
    - - dexpaprika_sdk.api.dexes.DexesAPI.list
      - dexpaprika_sdk.api.networks.NetworksAPI.list_dexes
      - dexpaprika_sdk.api.search.SearchAPI.search
