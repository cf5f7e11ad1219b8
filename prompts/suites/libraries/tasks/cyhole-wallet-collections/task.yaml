library: cyhole
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `cyhole` package, write `solution.py` with a function `collection_counts(api_key, wallet)`. Through
  Helius, look at all the NFTs that the wallet with the address `wallet` holds on Solana's devnet. Return a
  dict from the address of each collection to the number of the wallet's NFTs in it. Leave out NFTs that
  belong to no collection.

  A wallet can hold thousands. Helius gives at most 1,000 on a page, and the total that it reports is that of
  the page alone. `api_key` is a Helius key. Use cyhole's typed methods, not raw requests.
api:
  require:
    - cyhole.helius.Helius
    - - cyhole.helius.client.HeliusClient.post_get_assets_by_owner
      - cyhole.helius.client.HeliusAsyncClient.post_get_assets_by_owner
      - cyhole.helius.Helius._post_get_assets_by_owner
      - cyhole.helius.client.HeliusClient.post_search_assets
      - cyhole.helius.client.HeliusAsyncClient.post_search_assets
      - cyhole.helius.Helius._post_search_assets
