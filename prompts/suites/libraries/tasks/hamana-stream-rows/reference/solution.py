import hamana as hm


def chunks(db_path, sql, size):
    query = hm.Query(sql)
    for rows in hm.connector.db.SQLite(db_path).batch_execute(query, size):
        names = query.get_column_names()
        yield [dict(zip(names, row, strict=True)) for row in rows]
