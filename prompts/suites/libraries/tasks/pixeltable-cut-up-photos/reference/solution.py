import pixeltable as pxt
from pixeltable.functions.image import tile_iterator


def cut_up():
    photos = pxt.get_table("photos")
    patches = pxt.create_view("patches", photos, iterator=tile_iterator(photos.photo, tile_size=(64, 64)))
    patches.add_computed_column(grey=patches.tile.convert("L"))
    return patches
