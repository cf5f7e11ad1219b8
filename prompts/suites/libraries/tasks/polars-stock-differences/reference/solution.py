import polars as pl


def differences(books_path, shelves_path):
    books = pl.read_parquet(books_path).rename({"units": "books"})
    shelves = pl.read_parquet(shelves_path).rename({"units": "shelves"})
    return (
        books.join(shelves, on=["item", "batch"], how="full", nulls_equal=True, coalesce=True)
        .select("item", "batch", pl.col("books", "shelves").fill_null(0))
        .filter(pl.col("books") != pl.col("shelves"))
        .sort("item", "batch", nulls_last=True)
    )
