import hamana as hm


def revenue_by_region(db_path, csv_path):
    hm.connect()
    try:
        hm.connector.db.SQLite(db_path).to_sqlite(hm.Query("SELECT shop_id, amount FROM sales"), "sales")
        hm.read_csv(csv_path).to_table("shops")
        sums = hm.sql(
            "SELECT region, SUM(amount) AS revenue FROM sales JOIN shops USING (shop_id) GROUP BY region"
        )
        return dict(zip(sums["region"], sums["revenue"], strict=True))
    finally:
        hm.close()
