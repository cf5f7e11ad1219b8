"""What makes a task invalid that can be seen without running it."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePosixPath

from contexts.corpus.pages import Corpus, Page
from prompts.suite import Task
from prompts.yaml_file import unknown


def split_feature(feature: str) -> tuple[str, str]:
    """Return `hold` and `minutes` for `kiln.Kiln.hold(minutes=)`. The second is empty without an argument."""
    path, _, keyword = feature.partition("(")
    return re.split(r"[./]", path)[-1], keyword.rstrip("=)")


def names_it(text: str, name: str, *, keyword: bool = False) -> bool:
    """Whether the text has the name as code. A name that is also a plain word may occur as a word."""
    word = re.escape(name)
    if re.search(r"_|\d|[a-z][A-Z]", name):
        return bool(re.search(rf"(?<![\w$]){word}\b", text))
    return bool(re.search(rf"\b{word}=|`{word}[`:]" if keyword else rf"\.{word}\b|\b{word}\(|`{word}`", text))


def find_page(corpus: Corpus, name: str) -> Page | None:
    """Find a page by its path in the corpus or by its source file, which may be named from a folder above."""
    parts = PurePosixPath(name).parts
    for path in (PurePosixPath(*parts[start:]) for start in range(min(2, len(parts)))):
        if page := next((p for p in corpus.pages if str(path) in (p.path, p.source, p.path[:-3])), None):
            return page
    return None


def rule_problems(task: Task, modules: Sequence[str], docs: Callable[[], Corpus]) -> Iterator[str]:
    for feature in (feature for feature in task.api.features if feature in modules):
        yield f"`require` has the bare package {feature}, which any call meets. Name the feature"
    if task.pages and not task.api.require:
        yield "there is no `api: {require: [...]}`. Name the feature that the pages explain"
    starter = b"\n".join(task.starter.values()).decode(errors="replace")
    named = []
    for feature in (feature for feature in task.api.features if feature not in modules):
        name, keyword = split_feature(feature)
        in_starter = re.search(rf"\b{re.escape(keyword or name)}\b", starter)
        # A task that claims no pages may require a class that its prompt names as the interface.
        is_interface = in_starter or (not task.pages and (keyword or name)[:1].isupper())
        if names_it(task.prompt, keyword or name, keyword=bool(keyword)) and not is_interface:
            named.append(keyword or name)
    if named:
        yield f"the prompt names the API to find: {', '.join(named)}. State the goal without it"
    for name in task.pages:
        if not find_page(docs(), name):
            yield f"pages: {unknown('page', name, docs().by_path)[:300]}"
