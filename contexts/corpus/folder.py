from pathlib import Path

from contexts.corpus.documents import read_file
from contexts.corpus.lines import traced
from contexts.corpus.markdown import page_of
from contexts.corpus.pages import Corpus
from contexts.library import Library


def read_folder(folder: Path, library: Library | None) -> Corpus:
    names = {file.relative_to(folder).as_posix(): file for file in sorted(folder.rglob("*.md"))}
    pages = [page_of(traced(read_file(file).text, name), name, name) for name, file in names.items()]
    return Corpus(title=folder.name, source=str(folder), pages=tuple(p for p in pages if p.text.strip()))
