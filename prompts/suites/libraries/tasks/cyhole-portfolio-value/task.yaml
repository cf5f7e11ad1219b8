library: cyhole
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `cyhole` package, write `solution.py` with a function `portfolio_value(holdings)`. `holdings`
  maps the mint addresses of 1 to 50 Solana tokens to the number of tokens held, such as `2.5`. Return
  what they are worth together in US dollars, as a float, according to Jupiter's price service. A token
  that Jupiter does not price counts as 0.

  There is no API key. Use cyhole's typed methods, not raw requests.
api:
  require:
    - cyhole.jupiter.Jupiter
    - - cyhole.jupiter.client.JupiterClient.get_price
      - cyhole.jupiter.client.JupiterAsyncClient.get_price
      - cyhole.jupiter.Jupiter._get_price
