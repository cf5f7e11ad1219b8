from itertools import count

from cyhole.solscan.v2 import Solscan
from cyhole.solscan.v2.param import SolscanFlowType
from cyhole.solscan.v2.schema import GetAccountTransferParam

PAGE_SIZE = 100


def received(api_key, wallet, mint, start, end):
    client = Solscan(api_key).client
    totals = {}
    for page in count(1):
        params = GetAccountTransferParam(
            token_address=mint,
            flow_direction=SolscanFlowType.INCOMING.value,
            time_range=(start, end),
            page=page,
            page_size=PAGE_SIZE,
        )
        transfers = client.get_account_transfers(wallet, params).data
        for transfer in transfers:
            tokens = transfer.amount / 10**transfer.token_decimals
            totals[transfer.from_address] = totals.get(transfer.from_address, 0) + tokens
        if len(transfers) < PAGE_SIZE:
            break
    return totals
