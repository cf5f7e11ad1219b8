import narwhals as nw


def report(frame):
    frame = nw.from_native(frame, eager_only=True)
    names = [name for name, dtype in frame.schema.items() if dtype.is_integer() or dtype.is_float()]
    data = {
        "column": names,
        "missing": [frame[name].null_count() for name in names],
        "mean": [frame[name].mean() for name in names],
    }
    return nw.from_dict(data, backend=frame.implementation).to_native()
