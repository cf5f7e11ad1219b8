import pixeltable as pxt
import pixeltable.functions as pxtf


def spend():
    customers, orders = pxt.get_table("customers"), pxt.get_table("orders")
    query = (
        orders.join(customers, on=orders.customer_id == customers.id)
        .group_by(customers.country)
        .select(customers.country, total=pxtf.sum(orders.amount))
    )
    return {row["country"]: row["total"] for row in query.collect()}
