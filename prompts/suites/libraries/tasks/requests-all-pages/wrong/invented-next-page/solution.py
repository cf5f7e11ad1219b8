from urllib.parse import urljoin

import requests


def all_items(url, token):
    with requests.Session() as session:
        session.headers["Authorization"] = f"Bearer {token}"
        while True:
            response = session.get(url, timeout=10)
            response.raise_for_status()
            yield from response.json()
            if response.next_url is None:
                return
            url = urljoin(response.url, response.next_url)
