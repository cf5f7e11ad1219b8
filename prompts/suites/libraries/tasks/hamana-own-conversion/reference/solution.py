from pathlib import Path

import hamana as hm


def fraction(series):
    return series.str.rstrip("%").astype(float) / 100


def stock_report(sql_path):
    columns = [
        hm.column.StringColumn("item"),
        hm.column.NumberColumn("discount", parser=hm.column.ColumnParser(pandas=fraction)),
        hm.column.IntegerColumn("stock", null_default_value=-1),
    ]
    return hm.Query(Path(sql_path), columns=columns)
