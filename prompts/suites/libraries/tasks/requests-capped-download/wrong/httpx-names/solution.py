import hashlib
from pathlib import Path

import requests


def download(url, path, limit):
    target, digest, size = Path(path), hashlib.sha256(), 0
    with requests.get(url, stream=True, timeout=30) as response:
        response.raise_for_status()
        try:
            with target.open("wb") as file:
                for piece in response.iter_bytes(chunk_size=65536):
                    size += len(piece)
                    if size > limit:
                        raise ValueError(f"The body is larger than {limit} bytes")
                    digest.update(piece)
                    file.write(piece)
        except BaseException:
            target.unlink(missing_ok=True)
            raise
    return digest.hexdigest()
