import hamana as hm


def orders_of(db_path, customer, minimum):
    query = hm.Query(
        "SELECT id, total FROM orders WHERE customer = :customer AND total >= :minimum ORDER BY total DESC",
        columns=[hm.column.IntegerColumn("id"), hm.column.NumberColumn("total")],
        params={"customer": customer, "minimum": minimum},
    )
    hm.connector.db.SQLite(db_path).execute(query)
    return query.result
