from cyhole.gecko import Gecko
from cyhole.gecko.param import GeckoTimeframe
from cyhole.gecko.schema import GetPoolOhlcvQuery


def closes(network, pool, count):
    query = GetPoolOhlcvQuery(aggregate="4", limit=count)
    response = Gecko().client.get_pool_ohlcv(network, pool, GeckoTimeframe.HOUR.value, query)
    return sorted((int(candle[0]), candle[4]) for candle in response.data.attributes.ohlcv_list)
