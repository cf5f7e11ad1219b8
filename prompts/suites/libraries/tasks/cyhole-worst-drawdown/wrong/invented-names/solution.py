from cyhole.birdeye import Birdeye
from cyhole.birdeye.exception import BirdeyeAuthenticationError


def worst_drawdown(api_key, token, start, end):
    try:
        history = Birdeye(api_key).client.get_price_historical(
            token, address_type="token", timeframe="1H", time_from=start, time_to=end, chain="ethereum"
        )
    except BirdeyeAuthenticationError as error:
        raise PermissionError("Birdeye rejected the key") from error
    peak = worst = 0.0
    for point in history.data.items:
        peak = max(peak, point.value)
        worst = max(worst, 1 - point.value / peak)
    return worst
