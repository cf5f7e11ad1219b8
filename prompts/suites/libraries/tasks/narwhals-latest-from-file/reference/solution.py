import narwhals as nw


def latest(path, library):
    frame = nw.read_parquet(path, backend=library)
    return frame.filter(nw.col("n") == nw.col("n").max().over("device")).sort("device").to_native()
