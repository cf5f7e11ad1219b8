"""Read an installed npm package's `.d.ts` files as Markdown: a section for each declaration."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

from contexts.corpus.examples.javascript import Import, package_of
from contexts.corpus.lines import Line, dedented, fenced, source_lines, text_of, trimmed

_ENDINGS = (".d.ts", ".d.mts", ".d.cts", "/index.d.ts")
_REFERENCE = re.compile(
    r"""^\s*(import|export)\b[^;'"()]*?\bfrom\s*["']([^"']+)|<reference path=["']([^"']+)""", re.M
)
_DECLARATION = re.compile(
    r"\s*(?:(?:export|declare|default|abstract|async|const(?= enum))\s+)*"
    r"(?:function|class|interface|type|enum|namespace|module|const|let|var)\s+[\"']?([\w$@/-]+)"
)
_MEMBER = re.compile(r"\s*(?:(?:readonly|static|get|set|public|protected|abstract)\s+)*([\w$]+)")
_NOISE = re.compile(r"import\b.*[\"'];?\s*$|export \{\s*\};?\s*$|\s*//[#/]|\s*private\s.*;\s*$")


def manifest(folder: Path) -> dict[str, Any]:
    """The package.json in a folder. Empty if there is none that can be read."""
    try:
        value = json.loads((folder / "package.json").read_bytes())
    except (OSError, ValueError):
        return {}
    return value if isinstance(value, dict) else {}


def declaration_files(node_modules: Path, package: str) -> dict[str, list[Path]]:
    """By import path, the files that it leads to. A file is listed once, under the first path."""
    seen: set[Path] = set()

    def reached(file: Path) -> list[Path]:
        files, waiting = [], [file]
        while waiting:
            file = waiting.pop().resolve()
            if file not in seen and file.is_relative_to(node_modules.resolve()):
                seen.add(file)
                files.append(file)
                waiting += reversed(list(_referenced(file, node_modules)))
        return files

    return {module: reached(file) for module, file in _entry_points(node_modules, package).items()}


def _entry_points(node_modules: Path, package: str) -> dict[str, Path]:
    for folder in (node_modules / package, node_modules / "@types" / package.lstrip("@").replace("/", "__")):
        about = manifest(folder)
        exports = about.get("exports")
        by_path = (
            exports
            if isinstance(exports, dict) and any(key[:1] == "." for key in exports)
            else {".": exports}
        )
        root = [by_path.get("."), about.get("types"), about.get("typings"), about.get("main"), "index"]
        found = {
            package + path[1:]: file
            for path, targets in ({".": root} | by_path | {".": root}).items()
            if "internal" not in path.split("/")
            and (file := next(filter(None, (_typed(folder / one) for one in _strings(targets))), None))
        }
        if found:
            return found
    return {}


def _strings(value: object) -> list[str]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for inner in value for text in _strings(inner)]
    return [value] if isinstance(value, str) else []


def _typed(path: Path) -> Path | None:
    """The declarations of a module's file."""
    stem = re.sub(r"(\.d)?\.[cm]?[jt]s$", "", str(path))
    same_kind = re.sub(r"(?:\.d)?\.([cm]?)[jt]s$", r".d.\1ts", str(path))
    names = [same_kind, *(stem + ending for ending in _ENDINGS)]
    return next((Path(name) for name in names if name.endswith(_ENDINGS) and Path(name).is_file()), None)


def _referenced(file: Path, node_modules: Path) -> Iterator[Path]:
    for keyword, module, path in _REFERENCE.findall(file.read_text("utf-8-sig", errors="replace")):
        if path or module.startswith("."):
            found = _typed(file.parent / (path or module))
        else:
            # What it only imports from another package is not its own API.
            found = (
                _entry_points(node_modules, package_of(module)).get(module) if keyword == "export" else None
            )
        if found:
            yield found


def exported_names(file: Path, seen: frozenset[Path] = frozenset()) -> set[str]:
    """What can be imported by name from a module, as far as its own package declares it."""
    text = file.read_text("utf-8-sig", errors="replace")
    names = {
        found[1]
        for line in re.findall(r"^export (?!default).*", text, re.M)
        if (found := _DECLARATION.match(line))
    }
    for listed in re.findall(r"^export (?:type )?\{([^}]*)\}", text, re.M):
        names |= set(re.findall(r"([\w$]+)\s*(?:,|$)", listed))
    for module in re.findall(r"""^export (?:type )?\* from ["'](\.[^"']*)""", text, re.M):
        if (other := _typed(file.parent / module)) and other.resolve() not in seen:
            names |= exported_names(other, seen | {other.resolve()})
    return names


def declaration_sections(file: Path, name: str, imports: Mapping[str, Import]) -> Iterator[list[Line]]:
    """Each declaration or documented member: a heading, its code, and its comment. `name` is the file's."""
    lines = source_lines(file.read_text("utf-8-sig", errors="replace"), name)
    starts, comment_end = {0: 0}, -1
    for index, line in enumerate(lines):
        if index > comment_end and line.text.lstrip().startswith("/**"):
            comment_end = next((end for end in range(index, len(lines)) if "*/" in lines[end].text), index)
            # A comment with code after it on the same line stays a part of the code.
            if lines[comment_end].text.rstrip().endswith("*/"):
                starts[index] = comment_end + 1
        elif index > comment_end + 1 and _DECLARATION.match(line.text):
            starts[index] = index
    owner = ""
    for start, end in pairwise([*starts, len(lines)]):
        code = trimmed([line for line in lines[starts[start] : end] if not _NOISE.match(line.text)])
        if not code:
            continue
        heading = []
        if found := _DECLARATION.match(code[0].text):
            owner = found[1]
            heading = [f"## `{owner}`", ""]
            heading += [f"`{imports[owner].statement(owner)}`", ""] if owner in imports else []
        elif owner and code[0].text[0].isspace() and (found := _MEMBER.match(code[0].text)):
            heading = [f"### `{owner}.{found[1]}`", ""]
        blank = code[-1].with_text("")
        prose = _markdown(lines[start : starts[start]])
        yield [
            *map(code[0].with_text, heading),
            *fenced(dedented(code), "d.ts"),
            blank,
            *prose,
            *[blank][: len(prose)],
        ]


def _markdown(comment: list[Line]) -> list[Line]:
    """A JSDoc comment without its stars, and with fences around the examples that have none."""
    lines = [line.with_text(re.sub(r"\s*\*/\s*$|^\s*(/\*\*|\*) ?", "", line.text)) for line in comment]
    tags = [index for index, line in enumerate(lines) if re.match(r"@\w+(\s|$)", line.text)]
    result: list[Line] = []
    for start, end in pairwise([0, *tags, len(lines)]):
        part = lines[start:end]
        if part and part[0].text.startswith("@example"):
            rest = part[0].text.removeprefix("@example").strip()
            is_code = "(" in rest or rest.startswith(("```", "import "))
            body = [*[part[0].with_text(rest)] * is_code, *part[1:]]
            title = part[0].with_text(f"Example: {'' if is_code else rest}".strip())
            part = [title, *(body if "```" in text_of(body) else fenced(dedented(body), "ts"))]
        if result and part and result[-1].text:
            result.append(part[0].with_text(""))
        result += part
    return trimmed(result)
