import polars as pl


def smooth(path):
    average = pl.col("value").rolling_mean_by("at", window_size="1h", min_samples=2).over("sensor")
    return pl.read_parquet(path).sort("sensor", "at").with_columns(average=average)
