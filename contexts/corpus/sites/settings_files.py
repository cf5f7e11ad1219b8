"""Read the values in a docs tool's settings, in YAML, TOML, JSON or JavaScript, without running them."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import yaml

from contexts.errors import ContextError

Keys = tuple[str, ...]


@dataclass(frozen=True)
class Values:
    found: list[tuple[Keys, str]]
    """Each literal value, and the keys that lead to it."""

    def under(self, *paths: str) -> list[str]:
        """Return the values whose keys end with one of these dotted paths, the least deep first."""
        ends = [tuple(path.split(".")) for path in paths]
        rows = sorted(self.found, key=lambda row: len(row[0]))
        return [value for keys, value in rows if any(keys[-len(end) :] == end for end in ends)]

    def first(self, *paths: str) -> str:
        return next(iter(self.under(*paths)), "")


def text_in(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig", errors="replace")
    except OSError as error:
        raise ContextError(f"cannot read {file.name}: {error.strerror}") from error


def data_in(file: Path) -> object:
    """Return the content of a TOML, YAML or JSON file."""
    try:
        text = text_in(file)
        return (
            tomllib.loads(text) if file.suffix == ".toml" else yaml.load(text.expandtabs(2), yaml.BaseLoader)
        )
    except (yaml.YAMLError, tomllib.TOMLDecodeError) as error:
        raise ContextError(f"{file.name} is not valid ({' '.join(str(error).split())[:200]})") from error


def values_in(file: Path) -> Values:
    is_data = file.suffix in (".toml", ".yml", ".yaml", ".json")
    return Values(list(_flattened(data_in(file), ()) if is_data else _literals(text_in(file))))


def _flattened(data: object, keys: Keys) -> Iterator[tuple[Keys, str]]:
    if isinstance(data, dict):
        for key, value in data.items():
            yield from _flattened(value, (*keys, str(key)))
    elif isinstance(data, list):
        for value in data:
            yield from _flattened(value, keys)
    else:
        yield keys, str(data)


def _literals(script: str) -> Iterator[tuple[Keys, str]]:
    from contexts.syntax import parse_javascript, text_of, walk

    for string in walk(parse_javascript(script), "string", "template_string"):
        keys, node = list[str](), string
        while node.parent:
            if node.parent.type == "pair":
                keys.insert(0, text_of(node.parent.child_by_field_name("key")).strip("\"'"))
            node = node.parent
        if not string.next_sibling or string.next_sibling.type != ":":
            yield tuple(keys), text_of(string)[1:-1].replace("\\'", "'").replace('\\"', '"')
