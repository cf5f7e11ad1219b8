import requests


def find_books(base_url, text, genres):
    response = requests.get(f"{base_url}/books", params={"q": text, "genre": genres}, timeout=10)
    if response.status_code == 404:
        return []
    response.raise_for_status()
    return [book["title"] for book in response.json()["books"]]
