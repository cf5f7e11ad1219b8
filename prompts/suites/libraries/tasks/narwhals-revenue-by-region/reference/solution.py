import narwhals as nw


def revenue(sales):
    return (
        nw.from_native(sales)
        .with_columns(revenue=nw.col("units") * nw.col("price"))
        .group_by("region")
        .agg(nw.col("revenue").sum(), nw.col("customer").n_unique().alias("customers"))
        .sort("revenue", descending=True)
        .to_native()
    )
