import polars as pl

DETAILS = pl.Struct({"words": pl.Int64, "tags": pl.List(pl.String)})


def topics(path):
    posts = pl.read_parquet(path).with_columns(pl.col("details").str.json_decode(DETAILS)).unnest("details")
    tags = pl.col("tags").explode().drop_nulls().str.strip_chars().str.to_lowercase()
    return (
        posts.group_by("author").agg(pl.col("words").sum(), tags.unique().sort().str.join("|")).sort("author")
    )
