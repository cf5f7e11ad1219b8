library: cyhole
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `cyhole` package, write `solution.py` with a function
  `preview(api_key, sell_mint, buy_mint, amount, slippage_percent)` that asks Jupiter what a swap would
  yield. No wallet is involved, and nothing is signed or carried out. `amount` is an int, the amount to sell
  in the token's smallest unit. `slippage_percent` is the slippage to allow, such as `0.5` for 0.5%.

  Return a dict with `"expected"` (the amount that would be bought) and `"at_least"` (the least that Jupiter
  guarantees with that slippage), both ints in the smallest unit, and `"venues"`, the names of the exchanges
  on the route, in order. Return `None` if Jupiter answers with its error for finding no route. Let any
  other error propagate.

  `api_key` is for Jupiter's Pro plan, and the request must go to that plan's service, not the free one.
  Use cyhole's typed methods, not raw requests.
api:
  require:
    - cyhole.jupiter.Jupiter
    - - cyhole.jupiter.client.JupiterClient.get_swap_order
      - cyhole.jupiter.client.JupiterAsyncClient.get_swap_order
      - cyhole.jupiter.Jupiter._get_swap_order
