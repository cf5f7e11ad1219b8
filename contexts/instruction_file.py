"""Read a user's CLAUDE.md or AGENTS.md, with the files that Claude Code would load along with it."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from markdown_it import MarkdownIt

from contexts.attachment import Attachment, OwnFile
from contexts.corpus.documents import read_file
from contexts.corpus.markup.markdown import front_matter
from contexts.errors import ContextError

_MOST_HOPS = 4
_IMPORT = re.compile(r"(?:^|\s)@((?:\\ |[^\s#\\])+)")


def read_instructions(path: Path) -> Attachment:
    """Return the file, its `@imports` and the rules beside a CLAUDE.md, as one instruction text."""
    try:
        text = read_file(path).text
    except ContextError as error:
        raise ContextError(f"cannot read {path}: {error}. Name an instruction file in UTF-8.") from None
    if not text.strip():
        raise ContextError(f"{path} is empty. Name your AGENTS.md or CLAUDE.md.")
    folder = path.parent.parent if path.parent.name == ".claude" else path.parent
    project = next((one for one in (folder, *folder.parents) if (one / ".git").exists()), folder).resolve()
    texts, notes = {path: text}, []

    def add(file: Path, hops: int) -> None:
        if hops > _MOST_HOPS or file.resolve() in {known.resolve() for known in texts}:
            return
        if not file.resolve().is_relative_to(project):
            notes.append(f"{path.name} goes without {file.name}, which is outside its project.")
            return
        with suppress(ContextError):  # Claude Code, too, passes over a file that is not text
            texts[file] = read_file(file).text
            for imported in _imports(texts[file], file.parent):
                add(imported, hops + 1)

    for imported in _imports(text, path.parent):
        add(imported, 1)
    for rule in sorted(folder.glob(".claude/rules/**/*.md")) if path.name == "CLAUDE.md" else ():
        if re.match(r"---\n(?:(?!---).*\n)*?paths:", rule.read_text("utf-8-sig", errors="replace")):
            notes.append(f"{path.name} goes without the rule {rule.name}, which is only for some paths.")
        else:
            add(rule, 0)
    own = [OwnFile(name=os.path.relpath(file, path.parent), text=text) for file, text in texts.items()]
    parts = [text, *(f"Contents of {file.name}:\n\n{front_matter(file.text)[1]}" for file in own[1:])]
    return Attachment(memory="\n\n".join(parts), own_files=tuple(own), notes=tuple(notes))


def _imports(text: str, folder: Path) -> Iterator[Path]:
    """Yield the existing files that the text names as `@path`, outside of code and comments."""
    parts = (part for token in MarkdownIt().parse(text) for part in token.children or ())
    for written in (name for part in parts if part.type == "text" for name in _IMPORT.findall(part.content)):
        name = written.replace("\\ ", " ")
        paths = (folder / os.path.expanduser(one) for one in (name, name.rstrip(".,;:!?)")))  # noqa: PTH111
        if found := next(filter(os.path.isfile, paths), None):
            yield Path(os.path.normpath(found))
