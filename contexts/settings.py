"""Pydantic types for the path and URL options that several contexts share."""

import re
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, ValidationInfo


def study_folder(info: ValidationInfo) -> Path:
    return Path((info.context or {}).get("folder", ".")).absolute()


def anchored(path: str | Path, info: ValidationInfo) -> Path:
    return (study_folder(info) / Path(path).expanduser()).resolve()


def _location(location: str, info: ValidationInfo) -> str:
    if not location.strip():
        raise ValueError("give a file's path or its URL.")
    return location if re.match(r"https?://", location, re.I) else str(anchored(location, info))


def _docs_source(source: str, info: ValidationInfo) -> str:
    return source if source.startswith("package:") else _location(source, info)


def plain_address(url: str) -> str:
    if not re.fullmatch(r"https?://[^\s/@?#]+(/[^\s?#]*)?", url):
        raise ValueError("give an address such as http://localhost:8080, with no password or query in it.")
    return url.rstrip("/")


# Whether they exist is for `prepare` to say: a stored study must load after its files have gone.
Location = Annotated[str, AfterValidator(_location)]
DocsSource = Annotated[str, AfterValidator(_docs_source)]
Folder = Annotated[Path, AfterValidator(anchored)]
Address = Annotated[str, AfterValidator(plain_address)]
