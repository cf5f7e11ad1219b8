from cyhole.jupiter import Jupiter
from cyhole.jupiter.exception import JupiterNoRouteFoundError
from cyhole.jupiter.param import JupiterApiTier
from cyhole.jupiter.schema import GetSwapOrderParams


def preview(api_key, sell_mint, buy_mint, amount, slippage_percent):
    jupiter = Jupiter(tier=JupiterApiTier.PRO, api_key=api_key)
    params = GetSwapOrderParams(
        input_token=sell_mint,
        output_token=buy_mint,
        amount=amount,
        slippage_bps=round(slippage_percent * 100),
    )
    try:
        order = jupiter.client.get_swap_order(params)
    except JupiterNoRouteFoundError:
        return None
    return {
        "expected": int(order.output_amount_raw),
        "at_least": int(order.other_amount_threshold),
        "venues": [step.swap_info.amm_label for step in order.route_plan],
    }
