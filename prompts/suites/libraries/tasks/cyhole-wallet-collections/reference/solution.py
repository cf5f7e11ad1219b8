from collections import Counter
from itertools import count

from cyhole.helius import Helius
from cyhole.helius.param import HeliusNetwork
from cyhole.helius.schema import PostGetAssetsByOwnerBody

PAGE_SIZE = 1000


def collection_counts(api_key, wallet):
    client = Helius(api_key, network=HeliusNetwork.DEVNET).client
    counts = Counter()
    for page in count(1):
        body = PostGetAssetsByOwnerBody(owner_address=wallet, page=page, limit=PAGE_SIZE)
        assets = client.post_get_assets_by_owner(body).result.items
        groups = [group for asset in assets for group in asset.grouping or []]
        counts.update(
            group.group_value for group in groups if group.group_key == "collection" and group.group_value
        )
        if len(assets) < PAGE_SIZE:
            break
    return dict(counts)
