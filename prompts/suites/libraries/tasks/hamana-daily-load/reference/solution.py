import hamana as hm
from hamana.connector.db.schema import SQLiteDataImportMode


def load_day(archive_path, csv_path):
    day = hm.connector.file.CSV(csv_path, has_header=True, columns=[hm.column.NumberColumn("kwh")])
    hm.connect(archive_path)
    try:
        day.to_sqlite("readings", mode=SQLiteDataImportMode.APPEND)
        return int(hm.execute("SELECT COUNT(*) AS n FROM readings").result["n"].iloc[0])
    finally:
        hm.disconnect()
