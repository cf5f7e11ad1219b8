library: polars
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using Polars, write `solution.py` with a function `one_row_per_answer(path)`. `path` (a string) is a
  Parquet file with a string column `person`, a string column `team`, and one integer column for each
  question of a survey. The questions' names vary from file to file. A null is a question that was
  skipped.

  Return a Polars DataFrame with the columns `person`, `team`, `question` (the column's name) and `score`,
  in that order. It has one row for each answer that was given, sorted by `person` and then `question`. Do
  the work in Polars, not in Python loops over rows.
api:
  require:
    - [polars.read_parquet, polars.scan_parquet]
    - - polars.DataFrame.unpivot
      - polars.LazyFrame.unpivot
      - polars.concat
      - polars.union
      - polars.col
      - polars.lit
