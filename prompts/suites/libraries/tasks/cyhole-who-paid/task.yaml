library: cyhole
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `cyhole` package, write `solution.py` with a function
  `received(api_key, wallet, mint, start, end)`. From Solscan's record of transfers, work out who sent the
  token with the address `mint` to the wallet with the address `wallet` between `start` and `end`, which are
  timezone-aware datetimes. Return a dict from each sender's address to the total that it sent, as a float in
  tokens, not in the token's smallest unit. There may be more transfers than one response holds.

  `api_key` is a key for version 2 of Solscan's Pro API. Use cyhole's typed methods, not raw requests.
api:
  require:
    - cyhole.solscan.v2.Solscan
    - - cyhole.solscan.v2.client.SolscanClient.get_account_transfers
      - cyhole.solscan.v2.client.SolscanAsyncClient.get_account_transfers
      - cyhole.solscan.v2.Solscan._get_account_transfers
      - cyhole.solscan.v2.client.SolscanClient.get_token_transfer
      - cyhole.solscan.v2.client.SolscanAsyncClient.get_token_transfer
      - cyhole.solscan.v2.Solscan._get_token_transfer
