library: pixeltable
file: solution.py
metrics: [import, api]
prompt: |
  Using the `pixeltable` package, write `solution.py` with a function `cut_up()`. A Pixeltable table
  `photos` exists, with an image column `photo`. Derive `patches` from it, with one row for each 64 by 64
  pixel square of each photo, without overlap. Pixeltable must keep it up to date by itself when photos
  are added. Use the library's own way of cutting images into a grid.

  Give `patches` a column `grey`, also filled by Pixeltable, that holds the square as a greyscale image
  (mode `L`). Return `patches`. Importing the file must not touch the database.
api:
  require:
    - [pixeltable.create_view(iterator=), pixeltable.model_base]
    - [pixeltable.functions.image.tile_iterator, pixeltable.iterators.TileIterator]
    # A column added in another way stays empty in the existing rows until it is recomputed.
    - - pixeltable.Table.add_computed_column
      - pixeltable.Table.recompute_columns
      - pixeltable.Query.recompute_columns
      - pixeltable.exprs.ColumnRef.recompute
      - pixeltable.create_view(additional_columns=)
      - pixeltable.model_base
