library: soupsieve
pages: [api.md]
prompt: |
  Users of our scraping service may not write `:has()` in their selectors, but the shortcuts that our staff define for
  them may use it. Using soupsieve, write `solution.py` with `make_finder(shortcuts)`. `shortcuts` is a dict such as
  `{":--card": "div:has(> img)"}`. The shortcuts are compiled only once, up front, so a malformed one raises
  `soupsieve.SelectorSyntaxError` at once. It returns `find(soup, selector)`, which gives the list of matching
  elements of a BeautifulSoup document. The selector may use the shortcuts, but if it uses `:has()` itself, `find`
  raises `soupsieve.SelectorSyntaxError`. Let the library enforce this; do not examine or rewrite any selector
  yourself.
file: solution.py
metrics: [api]
api:
  require: ["soupsieve.CustomSelectors"]
