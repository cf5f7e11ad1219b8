library: dexpaprika-sdk
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the DexPaprika SDK for Python (the `dexpaprika-sdk` package), write `solution.py` with a function
  `token_card(api_url, network, address)` that gathers what our dashboard shows about one token. It
  returns a dict with:
  - `"ticker"`: such as `"WETH"`;
  - `"price"`: its price in USD;
  - `"net_flow"`: the USD bought minus the USD sold over the last 24 hours;
  - `"recent_trades"`: the number of transactions in the last hour, or 0 if the API has no figures for
    that hour.

  `api_url` is the address at which the DexPaprika API is served. Use the SDK's typed methods, not raw
  requests.
api:
  require:
    - dexpaprika_sdk.DexPaprikaClient
    - dexpaprika_sdk.api.tokens.TokensAPI.get_details
