import hamana as hm


def load_day(archive_path, csv_path):
    hm.connect(archive_path)
    try:
        hm.connector.file.CSV(csv_path).to_sqlite("readings", if_exists="append")
        return int(hm.execute("SELECT COUNT(*) AS n FROM readings").result["n"].iloc[0])
    finally:
        hm.disconnect()
