import hamana as hm
from hamana.connector.db.exceptions import TableAlreadyExists
from hamana.connector.db.schema import SQLiteDataImportMode


def snapshot(login, sql, local_path, table):
    warehouse = hm.connector.db.Oracle.new(
        user=login["username"],
        password=login["secret"],
        host=login["server"],
        port=login["port"],
        service=login["service_name"],
    )
    hm.connect(local_path)
    try:
        warehouse.to_sqlite(hm.Query(sql), table, mode=SQLiteDataImportMode.FAIL)
    except TableAlreadyExists:
        return False
    finally:
        hm.disconnect()
    return True
