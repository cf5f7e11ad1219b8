import hamana as hm


def read_invoices(path):
    columns = [
        hm.column.StringColumn("postcode"),
        hm.column.DateColumn("issued", date_format="%d.%m.%Y"),
        hm.column.NumberColumn("amount", decimal=",", thousands="."),
        hm.column.BooleanColumn("paid", true_values=["ja"], false_values=["nein"]),
    ]
    return hm.connector.file.CSV(path, delimiter=";", columns=columns).execute().result
