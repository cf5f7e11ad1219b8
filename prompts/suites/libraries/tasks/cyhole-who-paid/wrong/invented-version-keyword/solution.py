from itertools import count

from cyhole.solscan.v2 import Solscan


def received(api_key, wallet, mint, start, end):
    client = Solscan(api_key, version="v2").client
    totals = {}
    for page in count(1):
        transfers = client.get_account_transfers(
            wallet, token=mint, flow="in", block_time=(start, end), page=page
        ).data
        if not transfers:
            break
        for transfer in transfers:
            tokens = transfer.amount / 10**transfer.token_decimals
            totals[transfer.from_address] = totals.get(transfer.from_address, 0) + tokens
    return totals
