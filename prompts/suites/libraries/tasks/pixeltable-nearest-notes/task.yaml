library: pixeltable
file: solution.py
metrics: [import, api]
prompt: |
  Using the `pixeltable` package, write `solution.py` with two functions for vector search over an
  existing Pixeltable table that has a text column `body`. `path` names the table.

  - `prepare(path)` has Pixeltable index `body` for search by cosine, so that later rows are indexed too.
    Calling it again does no harm.
  - `search(path, query, k)` uses that index, and returns the bodies of the `k` rows nearest to the string
    `query` as a list, nearest first.

  No model is available, so write the embedding yourself: a text's vector has 26 floats, which count the
  letters `a` to `z` in it, ignoring case. Importing the file must not touch the database.
api:
  require:
    - pixeltable.udf
    - pixeltable.Table.add_embedding_index
    - pixeltable.exprs.ColumnRef.similarity
