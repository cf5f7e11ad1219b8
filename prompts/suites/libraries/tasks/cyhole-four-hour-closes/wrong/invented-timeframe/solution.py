from cyhole.gecko import Gecko
from cyhole.gecko.param import GeckoTimeframe


def closes(network, pool, count):
    response = Gecko().client.get_pool_ohlcv(network, pool, GeckoTimeframe.FOUR_HOURS.value, limit=count)
    return sorted((int(candle[0]), candle[4]) for candle in response.data.attributes.ohlcv_list)
