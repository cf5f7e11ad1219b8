def merge_price(db):
    def fill(original, replacement):
        for row in list(db.table(original).rows):
            if row["cents"] > 99:
                raise ValueError(f"item {row['id']} has {row['cents']} cents")
            db.table(replacement).update(row["id"], {"price": row["dollars"] * 100 + row["cents"]})

    db.table("items").transform(rename={"dollars": "price"}, drop={"cents"}, before_swap=fill)
