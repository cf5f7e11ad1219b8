import narwhals as nw


def balances(ledger):
    amount = nw.col("amount")
    return (
        nw.from_native(ledger)
        .with_columns(
            balance=amount.cum_sum().over("account", order_by="day"),
            recent=amount.rolling_mean(3, min_samples=1).over("account", order_by="day"),
        )
        .sort("account", "day")
        .to_native()
    )
