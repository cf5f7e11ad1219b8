from pathlib import Path

import polars as pl


def weekly_traffic(folder, target):
    visits = pl.scan_csv(Path(folder) / "*.csv", schema_overrides={"day": pl.Date})
    weeks = visits.group_by("site", week=pl.col("day").dt.truncate("1w")).agg(
        visits=pl.len(), visitors=pl.col("visitor").n_unique()
    )
    weeks.sort("site", "week").sink_parquet(target)
