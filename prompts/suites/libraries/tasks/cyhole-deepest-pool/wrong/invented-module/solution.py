from cyhole.dexscreener import Dexscreener


def deepest_pool(chain, token):
    pools = [pool for pool in Dexscreener().client.get_token_pairs(chain, token).pairs if pool.liquidity]
    if not pools:
        return None
    best = max(pools, key=lambda pool: pool.liquidity.usd)
    return {"address": best.pair_address, "dex": best.dex_id, "traded": best.volume.h24}
