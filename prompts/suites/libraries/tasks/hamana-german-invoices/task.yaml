library: hamana
file: solution.py
metrics: [import, api, behaviour]
prompt: |
  Using the `hamana` package, write `solution.py` with a function `read_invoices(path)`. `path` is the path, as
  a string, of a CSV file from a German accounting system, which begins like this:

      postcode;issued;amount;paid
      01067;03.02.2026;1.250,50;ja
      80331;28.02.2026;99,90;nein

  Return a pandas DataFrame with those four columns: `postcode` as text with its leading zeros, `issued` as
  pandas datetimes (the day comes first), `amount` as floats and `paid` as booleans. No cell is empty.

  Have hamana read the file, and declare the types and formats to it so that it does the conversions. Do not
  convert the values yourself.
api:
  require:
    - hamana.connector.file.CSV
    - [hamana.column.DateColumn, hamana.column.DatetimeColumn]
    - hamana.column.NumberColumn
    - hamana.column.BooleanColumn
