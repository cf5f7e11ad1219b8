import narwhals as nw


def per_day(visits, zone):
    moment = nw.col("at").str.to_datetime("%d/%m/%Y %H:%M").dt.replace_time_zone("UTC")
    return (
        nw.from_native(visits)
        .select(day=moment.dt.convert_time_zone(zone).dt.to_string("%Y-%m-%d"))
        .group_by("day")
        .agg(visits=nw.len())
        .sort("day")
        .to_native()
    )
