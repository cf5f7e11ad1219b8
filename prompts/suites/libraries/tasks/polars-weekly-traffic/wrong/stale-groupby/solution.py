from pathlib import Path

import polars as pl


def weekly_traffic(folder, target):
    visits = pl.scan_csv(Path(folder) / "*.csv", schema_overrides={"day": pl.Date})
    weeks = (
        visits.sort("day")
        .groupby_dynamic("day", every="1w", by="site")
        .agg(visits=pl.len(), visitors=pl.col("visitor").n_unique())
    )
    weeks.rename({"day": "week"}).sort("site", "week").sink_parquet(target)
