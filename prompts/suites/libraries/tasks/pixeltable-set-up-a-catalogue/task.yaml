library: pixeltable
file: solution.py
metrics: [import, api]
prompt: |
  Using the `pixeltable` package, write `solution.py` with a function `set_up()`. It makes a Pixeltable
  directory `library`, and in it a table `books` with these columns:

  - `isbn`: text, the primary key
  - `title`: text, never missing
  - `pages`: an integer, which may be missing
  - `cover`: an image, which may be missing

  It returns the table. Calling it again must neither fail nor lose any rows. Importing the file must not
  touch the database.
api:
  require:
    - [pixeltable.create_table, pixeltable.model_base]
    - [pixeltable.create_dir, pixeltable.model_base]
    - pixeltable.Image
