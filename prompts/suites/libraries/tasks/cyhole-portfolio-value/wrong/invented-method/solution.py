from cyhole.jupiter import Jupiter


def portfolio_value(holdings):
    response = Jupiter().get_token_prices(list(holdings), vs_token="USDC")
    return sum(float(entry.price) * holdings[mint] for mint, entry in response.data.items() if entry)
