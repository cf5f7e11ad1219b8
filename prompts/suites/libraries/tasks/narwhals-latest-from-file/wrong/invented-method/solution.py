import narwhals as nw


def latest(path, library):
    frame = nw.read_parquet(path, backend=library)
    return frame.sort("n").group_by("device").last().sort("device").to_native()
