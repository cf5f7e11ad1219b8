from cyhole.birdeye import Birdeye
from cyhole.birdeye.exception import BirdeyeAuthorisationError
from cyhole.birdeye.param import BirdeyeAddressType, BirdeyeChain, BirdeyeTimeFrame


def worst_drawdown(api_key, token, start, end):
    client = Birdeye(api_key, chain=BirdeyeChain.ETHEREUM.value).client
    try:
        history = client.get_price_historical(
            token, BirdeyeAddressType.TOKEN.value, BirdeyeTimeFrame.H1.value, start, end
        )
    except BirdeyeAuthorisationError as error:
        raise PermissionError("Birdeye rejected the key") from error
    peak = worst = 0.0
    for point in history.data.items:
        peak = max(peak, point.value)
        if peak:
            worst = max(worst, 1 - point.value / peak)
    return worst
