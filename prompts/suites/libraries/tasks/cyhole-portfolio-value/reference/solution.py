from cyhole.jupiter import Jupiter


def portfolio_value(holdings):
    prices = Jupiter().client.get_price(list(holdings)).data
    return float(sum(prices[mint].usd_price * held for mint, held in holdings.items() if prices.get(mint)))
