from urllib.parse import urljoin

import requests


def all_items(url, token):
    with requests.Session() as session:
        session.headers["Authorization"] = f"Bearer {token}"
        while True:
            response = session.get(url, timeout=10)
            response.raise_for_status()
            yield from response.json()
            if "next" not in response.links:
                return
            url = urljoin(response.url, response.links["next"]["url"])
