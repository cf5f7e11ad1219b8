import pixeltable as pxt


def spend():
    customers, orders = pxt.get_table("customers"), pxt.get_table("orders")
    query = (
        orders.join(customers, left_on="customer_id", right_on="id")
        .group_by(customers.country)
        .agg(total=pxt.sum(orders.amount))
    )
    return {row["country"]: row["total"] for row in query.collect()}
