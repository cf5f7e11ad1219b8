library: dexpaprika-sdk
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the DexPaprika SDK for Python (the `dexpaprika-sdk` package), write `solution.py` with a function
  `wallet_value(api_url, network, holdings)`. `holdings` maps token addresses on that network to the
  amounts held, and may have a few dozen entries. Return what they are worth together in USD, as a number.
  A token for which the API has no price counts as zero. We are rate limited, so make as few requests as
  the API allows, not one for each token.

  `api_url` is the address at which the DexPaprika API is served. Use the SDK's typed methods, not raw
  requests.
api:
  require:
    - dexpaprika_sdk.DexPaprikaClient
    - dexpaprika_sdk.api.tokens.TokensAPI.get_multi_prices
