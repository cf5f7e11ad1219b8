"""Parse a user's YAML file, and word its errors with the file's name and the line."""

import difflib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import yaml
from pydantic import ValidationError

Location = Sequence[str | int]


class YamlError(ValueError):
    """The message starts with the file and line."""


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that a name is unknown, and which was probably meant."""
    choices = sorted(known)
    close = difflib.get_close_matches(name.lower(), choices, n=1)
    if close:
        return f'unknown {kind} "{name}". Did you mean "{close[0]}"?'
    shown = ", ".join(choices[:24]) + (", ..." if len(choices) > 24 else "")
    return f'unknown {kind} "{name}". Choose from: {shown}.'


def first_problem(error: ValidationError, known_keys: Iterable[str]) -> tuple[Location, str]:
    """Where the first of pydantic's findings is, and that finding in plain words."""
    # A misspelt key also leaves the right one missing, and the misspelling is the cause.
    found = min(error.errors(), key=lambda entry: entry["type"] != "extra_forbidden")
    location = found["loc"]
    key = next((part for part in reversed(location) if isinstance(part, str) and "[" not in part), "")
    if found["type"] == "extra_forbidden":
        return location, unknown("key", key, known_keys)
    if found["type"] == "missing":
        return location, f'"{key}" is missing. Add it.'
    if found["type"] == "value_error":
        message = found["msg"].removeprefix("Value error, ")
    elif found["type"] == "int_type" and isinstance(found["input"], str) and found["input"].isdecimal():
        message = "a number is meant. Remove the quotes."
    else:
        message = f"{found['msg'][0].lower()}{found['msg'][1:]}, but it is {found['input']!r:.60}."
    return location, f"{key}: {message}" if key else message


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        # PyYAML would keep the last of two equal keys and silently drop the other.
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    problem = f'"{key.value}" is given twice. Keep one'
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)

    def construct_float(self, node: yaml.ScalarNode) -> float | str:
        # As a number, the version 3.10 would become 3.1. Fields that want a number convert the text.
        text = str(node.value)
        return text if text.endswith("0") and not text.endswith(".0") else self.construct_yaml_float(node)


_Loader.add_constructor("tag:yaml.org,2002:float", _Loader.construct_float)


@dataclass(frozen=True)
class YamlFile:
    name: str
    data: dict[str, Any]
    root: yaml.Node | None

    @classmethod
    def parse(cls, name: str, content: bytes) -> "YamlFile":
        try:
            loader = _Loader(content)
            root = loader.get_single_node()
            data = {} if root is None else loader.construct_document(root)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            fix = " Indent with spaces." if "'\\t'" in str(error.problem) else ""
            if "\u00a0".encode() in content:
                fix += " The file has a no-break space, where a plain one may be meant."
            raise YamlError(f"{name}:{line}: not valid YAML: {error.problem}.{fix}") from None
        except yaml.YAMLError:
            raise YamlError(f"{name}: not UTF-8 text. Save it as UTF-8.") from None
        except ValueError as error:
            raise YamlError(f"{name}: not valid YAML: {error}.") from None
        if not isinstance(data, dict):
            raise YamlError(f'{name}:1: expected lines of the form "key: value".')
        return cls(name, {str(key): value for key, value in data.items()}, root)

    def error(self, location: Location, message: str) -> YamlError:
        return YamlError(f"{self.name}:{self._line(location)}: {message}")

    def _line(self, location: Location) -> int:
        node, line = self.root, 0
        for part in location:
            if isinstance(node, yaml.MappingNode):
                for key, value in node.value:
                    if key.value == part:
                        node, line = value, key.start_mark.line
                        break
            elif isinstance(node, yaml.SequenceNode) and isinstance(part, int) and part < len(node.value):
                node = node.value[part]
                line = node.start_mark.line
        return line + 1
