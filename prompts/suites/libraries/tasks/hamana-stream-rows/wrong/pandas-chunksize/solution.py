import hamana as hm


def chunks(db_path, sql, size):
    for frame in hm.connector.db.SQLite(db_path).execute(sql, chunksize=size):
        yield frame.to_dict("records")
