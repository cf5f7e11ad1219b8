import narwhals as nw


def tidy(contacts):
    staff = nw.col("email").str.ends_with("@example.org")
    return (
        nw.from_native(contacts)
        .drop_nulls("email")
        .with_columns(
            nw.col("email").str.strip_chars().str.to_lowercase(),
            nw.col("phone").str.replace_all("[^0-9]", ""),
        )
        .with_columns(kind=nw.when(staff).then(nw.lit("staff")).otherwise(nw.lit("guest")))
        .to_native()
    )
