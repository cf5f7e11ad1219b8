library: whenever
pages: [whenever/ItemizedDateDelta.md]
prompt: |
  A contract's term is extended by adding one calendar period to another. Using whenever, write `solution.py` with
  `extended(term, extra)`, for two `ItemizedDateDelta` values. Return their sum, part by part and not balanced: 1
  month 20 days and 2 months 15 days give 3 months 35 days. There is no start date, and our lawyers accept that
  months have no fixed length. Let the library add them, and change no warning filter. Our tests turn warnings into
  errors.
file: solution.py
metrics: [api]
api:
  require: ["whenever.ItemizedDateDelta.add"]
