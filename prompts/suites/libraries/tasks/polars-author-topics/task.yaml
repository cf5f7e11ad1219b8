library: polars
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using Polars, write `solution.py` with a function `topics(path)`. `path` (a string) is a Parquet file of
  posts with the string columns `author` and `details`, neither of them null. `details` is JSON text such
  as `{"words": 120, "tags": ["Rust", " sql "]}`. Both keys are always there, and `tags` may be empty.

  Return a Polars DataFrame with one row for each author, sorted by author, and these columns in this
  order:

  - `author`
  - `words`: the total over the author's posts, as an integer.
  - `tags`: the author's distinct tags after trimming spaces and lowering the case, sorted, as one string
    with `|` between them. It is the empty string for an author with no tags.

  Do the work in Polars, the JSON parsing included, not in Python loops over rows.
api:
  require:
    - [polars.read_parquet, polars.scan_parquet]
    - - polars.Expr.str.json_decode
      - polars.Series.str.json_decode
      - polars.Expr.str.json_path_match
      - polars.Series.str.json_path_match
      - polars.read_ndjson
      - polars.scan_ndjson
      - polars.read_json
      - polars.Expr.str.extract
      - polars.Expr.str.extract_all
      - polars.Expr.str.extract_groups
