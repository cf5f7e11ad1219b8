from collections import Counter
from itertools import count

from cyhole.helius import Helius


def collection_counts(api_key, wallet):
    client = Helius(api_key, cluster="devnet").client
    counts = Counter()
    for page in count(1):
        assets = client.get_assets_by_owner(wallet, page=page, limit=1000).result.items
        counts.update(group.group_value for asset in assets for group in asset.grouping)
        if len(assets) < 1000:
            break
    return dict(counts)
