import hamana as hm


def read_invoices(path):
    columns = [
        hm.column.StringColumn("postcode"),
        hm.column.DateColumn("issued", format="%d.%m.%Y"),
        hm.column.NumberColumn("amount", decimal_separator=",", thousands_separator="."),
        hm.column.BooleanColumn("paid", true_value="ja", false_value="nein"),
    ]
    return hm.connector.file.CSV(path, has_header=True, columns=columns).execute().result
