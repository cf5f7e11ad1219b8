library: starlette
pages: [requests.md]
prompt: |
  Our shop's filter links lose the filters that are already chosen. Using starlette, write `solution.py` with
  `narrow(url, filters)`. `url` is a string, and `filters` a list of `(name, value)` pairs in which a name may
  repeat. Return the URL as a string with the filters added at the end of the query, in order, and the `page`
  parameter removed. All other existing values stay, also those of the same name, and so does the fragment. Use
  the library's own URL operations, and do not parse or rebuild the query yourself.
file: solution.py
metrics: [api]
api:
  require: ["starlette.datastructures.URL.append_query_params"]
