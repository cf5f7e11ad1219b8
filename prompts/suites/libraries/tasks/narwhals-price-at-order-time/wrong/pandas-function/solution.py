import narwhals as nw


def priced(orders, prices):
    orders = nw.from_native(orders, eager_only=True).sort("placed")
    prices = nw.from_native(prices, eager_only=True).sort("since")
    matched = nw.merge_asof(orders, prices, left_on="placed", right_on="since", by="product")
    return matched.select("id", "price").sort("id").to_native()
