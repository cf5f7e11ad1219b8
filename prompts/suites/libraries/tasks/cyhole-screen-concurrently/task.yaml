library: cyhole
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `cyhole` package, write `solution.py` with a coroutine function `screen(mints)`, which an asyncio
  program will await. `mints` is a list of 1 to 5 mint addresses of Solana tokens. Get Rugcheck's condensed
  risk assessment of each (not the full one, with holders and markets). Return a dict from each mint to a
  dict with `"score"`, its risk score on Rugcheck's normalised scale, and `"dangers"`, the sorted names of its
  risks of the level `"danger"`.

  The lookups must not wait for one another. Use cyhole's own asyncio support and typed methods, not threads
  or raw requests, and leave no HTTP session open. There is no API key.
api:
  require:
    - cyhole.rugcheck.Rugcheck
    - - cyhole.rugcheck.client.RugcheckAsyncClient.get_token_report_summary
      - cyhole.rugcheck.client.RugcheckAsyncClient.post_bulk_tokens_summary
      - cyhole.rugcheck.Rugcheck._get_token_report_summary
      - cyhole.rugcheck.Rugcheck._post_bulk_tokens_summary
