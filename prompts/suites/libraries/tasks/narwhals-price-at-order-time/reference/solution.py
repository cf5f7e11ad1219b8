import narwhals as nw


def priced(orders, prices):
    orders = nw.from_native(orders).sort("placed")
    prices = nw.from_native(prices).sort("since")
    matched = orders.join_asof(prices, left_on="placed", right_on="since", by="product", strategy="backward")
    return matched.select("id", "price").sort("id").to_native()
