"""Convert a reStructuredText file, a notebook or a source file to lines of Markdown."""

import json
import re
from collections.abc import Callable

from contexts.corpus.lines import Line, fenced, source_lines
from contexts.corpus.markup.rst import Rst
from contexts.errors import ContextError

PAGE_SUFFIXES = (".md", ".mdx", ".markdown", ".qmd", ".rst", ".ipynb", ".html", ".htm", ".txt")
"""In order of preference, where one page is there in several formats."""
_CODE = {".py": "python", ".js": "javascript", ".ts": "typescript", ".sh": "bash"} | {
    f".{name}": name for name in ("json", "yaml", "yml", "toml", "tsx", "jsx")
}
_EMBEDDED_IMAGE = re.compile(r"!\[[^\]]*\]\((data|attachment):[^)]*\)")

Expand = Callable[[list[Line], str], list[Line]]


def _unexpanded(lines: list[Line], suffix: str) -> list[Line]:
    return Rst().convert(lines) if suffix == ".rst" else lines


def markdown_lines(text: str, source: str, suffix: str, expand: Expand = _unexpanded) -> list[Line]:
    if suffix in _CODE:
        return fenced(source_lines(text, source), _CODE[suffix])
    return expand(_notebook(text, source) if suffix == ".ipynb" else source_lines(text, source), suffix)


def _notebook(text: str, source: str) -> list[Line]:
    """Its prose and code without outputs. Jupyter saves each line of a cell as a line of the file."""
    lines: list[Line] = []
    starts = [n for n, line in enumerate(text.split("\n"), 1) if re.match(r' {1,12}"source": [\["]', line)]
    try:
        notebook = json.loads(text)
        cells = notebook["cells"]
        language = notebook.get("metadata", {}).get("kernelspec", {}).get("language", "python")
        for index, cell in enumerate(cells):
            content = cell.get("source", "")
            located = len(starts) == len(cells) and isinstance(content, list)
            whole = "".join(content).replace("\r\n", "\n").encode(errors="replace").decode().rstrip("\n")
            part = source_lines(whole, source, starts[index] + 1 if located else None)
            if cell["cell_type"] == "code":
                part = fenced(part, language.lower())
            else:
                part = [line.with_text(_EMBEDDED_IMAGE.sub("", line.text)) for line in part]
            if whole.strip() and cell["cell_type"] != "raw":
                lines += [*part, part[-1].with_text("")]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ContextError("not a valid notebook") from error
    return lines
