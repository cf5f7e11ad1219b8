"""Fetch a Python package's source release, which often holds its docs, examples and tests."""

import hashlib
import io
import sys
import tarfile
import tempfile
import tomllib
from pathlib import Path

import httpx

from contexts.certificates import ssl_context
from contexts.library import Library
from orchestrator.cache import cache_folder
from orchestrator.ecosystems.python.environment import run_uv
from orchestrator.errors import BadInput

_LARGEST_ARCHIVE, _LARGEST_FILE = 100 * 2**20, 2**20


def source_release(library: Library) -> Path | None:
    """Its folder in the cache. It is unpacked and never built. None if there is none to be had."""
    folder = cache_folder() / "source-releases" / f"{library.name}-{library.version}"
    if folder.is_dir():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        wanted, lock, unpacked = (Path(scratch, name) for name in ("wanted.in", "pylock.toml", "files"))
        wanted.write_text(f"{library.name}=={library.version}\n")
        try:
            # uv knows the user's package index, and says where the release is.
            run_uv("pip", "compile", "--no-deps", "--python", library.python, wanted, "-o", lock)
            release = tomllib.loads(lock.read_text())["packages"][0].get("sdist", {})
            if "url" not in release or release.get("size", 0) > _LARGEST_ARCHIVE:
                return None
            _unpack(_download(release["url"], release.get("hashes", {}).get("sha256")), unpacked)
            if not folder.exists():
                unpacked.rename(folder)
        except (BadInput, OSError, ValueError, EOFError, httpx.HTTPError, tarfile.TarError) as error:
            reason = str(error).splitlines()[0]
            print(f"warning: passing over the source release of {library.name}: {reason}", file=sys.stderr)
            return None
    return folder


def _download(url: str, sha256: str | None) -> bytes:
    reply = httpx.get(url, follow_redirects=True, verify=ssl_context(), timeout=60)
    if not reply.is_success:
        raise ValueError(f"its index answered {reply.status_code}")
    if sha256 and hashlib.sha256(reply.content).hexdigest() != sha256:
        raise ValueError("it does not have the hash that the index states")
    return reply.content


def _unpack(archive: bytes, folder: Path) -> None:
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        for entry in tar:
            if entry.isfile() and entry.size <= _LARGEST_FILE and "/" in entry.name:
                tar.extract(entry.replace(name=entry.name.partition("/")[2]), folder, filter="data")
