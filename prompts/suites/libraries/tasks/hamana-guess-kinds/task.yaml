library: hamana
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `hamana` package, write `solution.py` with a function `tidy(frame)`. `frame` is a pandas DataFrame
  of a few dozen rows, scraped from a web page, in which every cell is a string that is not empty. Let hamana
  work out what each column holds and convert it accordingly. Write no detection or parsing of your own.

  Return a tuple `(converted, kinds)`. `converted` is a new DataFrame with the same columns and the converted
  values. `kinds` is a dict from each column's name to what hamana took it for: `"integer"`, `"number"`,
  `"date"`, `"datetime"`, `"boolean"` or `"string"`. Leave `frame` as it is.
api:
  require:
    - - hamana.core.ColumnIdentifier.infer
      - hamana.core.number_identifier
      - hamana.connector.file.CSV
      - hamana.connector.db.SQLite
      - hamana.connector.db.Hamana
      - hamana.execute
