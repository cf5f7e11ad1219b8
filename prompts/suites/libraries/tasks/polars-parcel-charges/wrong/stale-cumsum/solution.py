import polars as pl


def charges(path, rates, fallback):
    rate = pl.col("country").replace_strict(rates, default=fallback, return_dtype=pl.Int64)
    parcels = pl.read_parquet(path).with_columns(cents=rate * pl.col("kilos"))
    return parcels.with_columns(so_far=pl.col("cents").cumsum().over("customer"))
