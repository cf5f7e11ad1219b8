import narwhals as nw


def lengthen(readings):
    frame = nw.from_native(readings)
    months = [name for name in frame.collect_schema().names() if name.startswith("temp_")]
    return (
        frame.unpivot(on=months, index="station", variable_name="month", value_name="celsius")
        .drop_nulls("celsius")
        .with_columns(nw.col("month").str.slice(len("temp_")))
        .sort("station", "month")
        .to_native()
    )
