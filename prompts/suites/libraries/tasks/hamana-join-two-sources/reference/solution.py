import hamana as hm


def revenue_by_region(db_path, csv_path):
    hm.connect()
    try:
        hm.connector.db.SQLite(db_path).to_sqlite(hm.Query("SELECT shop_id, amount FROM sales"), "sales")
        hm.connector.file.CSV(csv_path, has_header=True).to_sqlite("shops")
        sums = hm.execute(
            "SELECT region, SUM(amount) AS revenue FROM sales JOIN shops USING (shop_id) GROUP BY region"
        )
        return dict(zip(sums.result["region"], sums.result["revenue"], strict=True))
    finally:
        hm.disconnect()
