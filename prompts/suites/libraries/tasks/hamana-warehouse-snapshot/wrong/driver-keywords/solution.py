import hamana as hm


def snapshot(login, sql, local_path, table):
    warehouse = hm.connector.db.Oracle.new(
        user=login["username"],
        password=login["secret"],
        host=login["server"],
        port=login["port"],
        service_name=login["service_name"],
    )
    hm.connect(local_path)
    try:
        warehouse.to_sqlite(hm.Query(sql), table, if_exists="fail")
    except ValueError:
        return False
    finally:
        hm.disconnect()
    return True
