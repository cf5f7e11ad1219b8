from cyhole.dex_screener import DexScreener


def deepest_pool(chain, token):
    pools = DexScreener().client.get_token_pairs(chain, token).root
    pools = [pool for pool in pools if pool.liquidity and pool.liquidity.usd is not None]
    if not pools:
        return None
    best = max(pools, key=lambda pool: pool.liquidity.usd)
    return {"address": best.pair_address, "dex": best.dex_id, "traded": best.volume["h24"]}
