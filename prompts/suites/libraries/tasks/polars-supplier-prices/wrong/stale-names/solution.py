import polars as pl


def load_prices(path):
    prices = pl.read_csv(
        path,
        separator=";",
        decimal_comma=True,
        null_values="n/a",
        dtypes={"article": pl.String, "price": pl.Float64, "valid_from": pl.String},
    )
    return prices.with_columns(pl.col("valid_from").str.to_date("%d.%m.%Y")).with_row_count("line", offset=1)
