library: requests
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `requests` package, write `solution.py` with a generator function `all_items(url, token)` that
  yields every item of a paginated API, in order. Each page is a JSON array, fetched with GET and the
  header `Authorization: Bearer TOKEN`. `url` is the first page.

  A page that is not the last names the next one in its `Link` header, with `rel="next"`, possibly among
  other relations. That address may be relative to the page's own. The server sets a cookie on the first
  page, and needs it back on all later ones. Fetch a page only when the caller asks for an item beyond
  those already fetched. For a 4xx or 5xx status, raise the library's own exception for HTTP error
  statuses.
api:
  require:
    - [requests.Session, requests.session, requests.get, requests.request]
