from cyhole.jupiter import Jupiter
from cyhole.jupiter.exception import JupiterNoRouteFoundError
from cyhole.jupiter.schema import GetQuoteInput


def preview(api_key, sell_mint, buy_mint, amount, slippage_percent):
    wanted = GetQuoteInput(
        input_token=sell_mint,
        output_token=buy_mint,
        amount=amount,
        slippage_base_points=int(slippage_percent * 100),
    )
    try:
        quote = Jupiter(api_key=api_key).client.get_quote(wanted)
    except JupiterNoRouteFoundError:
        return None
    return {
        "expected": int(quote.output_amount),
        "at_least": int(quote.other_amount_threshold),
        "venues": [step.swap_info.amm_label for step in quote.route_plan],
    }
