import hamana as hm


def stock_report(sql_path):
    columns = [
        hm.column.StringColumn("item"),
        hm.column.NumberColumn("discount", converter=lambda text: float(text.rstrip("%")) / 100),
        hm.column.IntegerColumn("stock", default=-1),
    ]
    return hm.Query.from_file(sql_path, columns=columns)
