import pixeltable as pxt


def sync(path, counts):
    stock = pxt.get_table(path)
    rows = [{"sku": sku, "quantity": quantity} for sku, quantity in counts.items()]
    stock.upsert(rows, on="sku")
    stock.delete(where=stock.quantity == 0)
    return stock.count()
