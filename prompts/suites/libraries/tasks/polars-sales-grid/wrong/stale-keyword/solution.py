import polars as pl


def sales_grid(path):
    sales = pl.read_parquet(path).with_columns(month=pl.col("sold_on").dt.strftime("%Y-%m"))
    grid = sales.pivot(
        columns="month", index="shop", values="units", aggregate_function="sum", sort_columns=True
    )
    return grid.fill_null(0).sort("shop")
