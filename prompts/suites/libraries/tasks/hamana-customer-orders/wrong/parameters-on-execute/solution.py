import hamana as hm


def orders_of(db_path, customer, minimum):
    sql = "SELECT id, total FROM orders WHERE customer = :customer AND total >= :minimum ORDER BY total DESC"
    database = hm.connector.db.SQLite(db_path)
    return database.execute(hm.Query(sql), params={"customer": customer, "minimum": minimum}).to_dataframe()
