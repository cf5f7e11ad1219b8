import pixeltable as pxt
from pixeltable.iterators import TileIterator


def cut_up():
    photos = pxt.get_table("photos")
    patches = pxt.create_view(
        "patches",
        photos,
        iterator_class=TileIterator,
        iterator_args={"image": photos.photo, "tile_size": (64, 64)},
    )
    patches.add_computed_column(grey=patches.tile.convert("L"))
    return patches
