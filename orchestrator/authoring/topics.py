"""Choose what tasks should be about, with no model: the user's files, what is new, and then the guides."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from contexts.corpus.changelog import CHANGELOG, Release, is_changelog, releases
from contexts.corpus.documents import read_file
from contexts.corpus.examples.blocks import code_blocks
from contexts.corpus.pages import Corpus
from contexts.errors import ContextError
from contexts.naming import slug
from orchestrator.diagnosis.mentions import last_name
from orchestrator.ecosystems.api import Symbol
from orchestrator.errors import BadInput
from orchestrator.report.figures import listed
from prompts.suite import Task

_MOST_NEW, _MOST_RELEASES, _MOST_GUIDES = 30, 8, 60
_MOST_ALONE = 6
_LONGEST_NOTES, _LONGEST_FILE = 4_000, 200_000


@dataclass(frozen=True)
class Topic:
    id: str
    title: str
    pages: tuple[str, ...] = ()
    symbols: tuple[str, ...] = ()
    text: str = ""
    """Material for the author, such as a release's notes."""

    def covered_by(self, task: Task) -> bool:
        if self.symbols:
            return task.topic == self.id or not set(self.symbols).isdisjoint(task.api.features)
        return task.topic == self.id or not set(self.pages).isdisjoint(task.pages)


def file_topics(paths: Sequence[Path]) -> list[Topic]:
    """Return a topic for each issue, commit or transcript that the user named."""
    topics = []
    for number, path in enumerate(paths, 1):
        try:
            text = read_file(path).text
        except ContextError as error:
            raise BadInput(f"cannot read {path}: {error}. Give --from a text file.") from None
        if not 0 < len(text.strip()) <= _LONGEST_FILE:
            raise BadInput(f"{path} must have 1 to {_LONGEST_FILE:,} characters. Keep the part that matters.")
        topics.append(Topic(f"from-{number}-{slug(path.stem, 40)}", f"What {path.name} is about", text=text))
    return topics


def recent_releases(
    corpus: Corpus, folders: Sequence[Path], since: str | None, now: str | None
) -> list[Release]:
    """Return the notes after `since` and up to `now`, newest first. With no `now`, unreleased ones count."""
    texts = [page.text for page in corpus.pages if is_changelog(page)]
    for file in (file for folder in folders for file in sorted(folder.glob("*")) if file.is_file()):
        if CHANGELOG.match(file.name) and file.suffix.lower() in ("", ".md", ".rst", ".txt"):
            texts.append(file.read_text("utf-8-sig", errors="replace"))
    found: dict[tuple[int, ...], Release] = {}
    for release in (release for text in texts for release in releases(text) if release.notes):
        found.setdefault(_ordered(release.version), release)
    first, last = _ordered(since or "0"), _ordered(now or "")
    between = [found[key] for key in sorted(found, reverse=True) if first < key <= last]
    return between if since else between[: 2 * _MOST_RELEASES]


def _ordered(version: str) -> tuple[int, ...]:
    numbers = re.match(r"[\d.]*", version)[0].strip(".").split(".") if version else ["9" * 9]  # type: ignore[index]
    return tuple(int(number or 0) for number in [*numbers, "0", "0"][:3])


def library_topics(
    corpus: Corpus, old: Sequence[Symbol], new: Sequence[Symbol], notes: Sequence[Release]
) -> tuple[list[Topic], list[str]]:
    """Return the topics, best first, and the new API that no page mentions."""
    guides = [page for page in corpus.pages if not is_changelog(page)]
    words = {page.path: re.findall(r"[\w$]+", page.text) for page in guides}
    known, announced = {path: set(held) for path, held in words.items()}, " ".join(r.notes for r in notes)
    documented, undocumented = [], []
    for topic, names in _changes(old, new) if old else ():
        pages = [path for path in known if names <= known[path]]
        pages.sort(key=lambda path: -min(map(words[path].count, names)))
        if pages:
            in_notes = all(re.search(rf"\b{re.escape(name)}\b", announced) for name in names)
            documented.append((not in_notes, replace(topic, pages=tuple(pages[:3]))))
        else:
            undocumented.append(topic.symbols[0])
    # A release that only fixes bugs has short notes, so the longer ones go first where there are too many.
    longest = sorted(notes, key=lambda release: -len(release.notes))[:_MOST_RELEASES]
    topics = [
        *(topic for _, topic in sorted(documented, key=lambda pair: pair[0])[:_MOST_NEW]),
        *(_release_topic(release) for release in notes if release in longest),
        *[
            Topic(f"guide-{slug(page.path.removesuffix('.md'), 60)}", page.title, (page.path,))
            for page in guides
            if code_blocks(page.text)
        ][:_MOST_GUIDES],
    ]
    return list({topic.id: topic for topic in topics}.values()), undocumented


def _release_topic(release: Release) -> Topic:
    name = release.version or "unreleased"
    return Topic(f"release-{slug(name)}", f"What changed in {name}", text=release.notes[:_LONGEST_NOTES])


def _changes(old: Sequence[Symbol], new: Sequence[Symbol]) -> Iterator[tuple[Topic, set[str]]]:
    """Yield a topic for each added name and parameter, with the words that a page about it must hold."""
    before = {name: symbol for symbol in old for name in (symbol.name, *symbol.aliases)}
    aliases = {symbol.name: symbol.aliases for symbol in new}

    def before_as(symbol: Symbol) -> Symbol | None:
        owner, _, own = symbol.name.rpartition(".")
        names = (symbol.name, *symbol.aliases, *(f"{other}.{own}" for other in aliases.get(owner, ())))
        return next((before[name] for name in names if name in before), None)

    was = {symbol: before_as(symbol) for symbol in new}
    added = {symbol.name for symbol in new if not was[symbol]}
    gained, groups = defaultdict(list), defaultdict(list)
    siblings = Counter(name.rpartition(".")[0] for name in added)
    for symbol in new:
        own, earlier = last_name(symbol.name), was[symbol]
        if earlier:
            # Where a bare `(*args, **kwargs)` has been written out, nothing shows which parameter is new.
            was_open = re.fullmatch(r"\(\*\w+, \*\*\w+\)|\(\.\.\.\)", earlier.signature)
            for parameter in () if was_open else sorted(_parameters(symbol) - _parameters(earlier)):
                gained[parameter].append(symbol.name)
        elif (owner := symbol.name.rpartition(".")[0]) not in added:
            # One topic does for a submodule with many new names, and for a member that many classes gained.
            is_submodule = siblings[owner] > _MOST_ALONE and re.search(r"[./]", owner.removeprefix("@"))
            groups[owner if is_submodule else own if owner in aliases else symbol.name].append(symbol)
    for first, *others in groups.values():
        names = tuple(symbol.name for symbol in (first, *others))
        title = f"`{first.name}` is a new {first.kind}" + f", like {listed(names[1:], 12)}" * bool(others)
        yield Topic(f"new-{slug(first.name, 60)}", title, symbols=names), {last_name(first.name)}
    for parameter, owners in gained.items():
        symbols = tuple(f"{name}({parameter}=)" for name in owners[:5])
        title = f"`{parameter}` is a new parameter of {', '.join(f'`{name}`' for name in owners[:5])}"
        yield (
            Topic(f"new-{slug(parameter, 50)}-parameter", title, symbols=symbols),
            {parameter, last_name(owners[0])},
        )


def _parameters(symbol: Symbol) -> set[str]:
    return set(re.findall(r"(?:^\(|, )([A-Za-z][\w$]*)\??(?=[=,)])", symbol.signature))


def as_markdown(heading: str, topics: Sequence[Topic]) -> str:
    parts = [f"# Topics\n\n{heading}"]
    for topic in topics:
        pages = f"\nPages: {', '.join(topic.pages)}" if topic.pages else ""
        quoted = "".join(f"\n> {line}".rstrip() for line in topic.text.splitlines())
        parts.append(f"## {topic.id}\n\n{topic.title}.{pages}{quoted and chr(10) + quoted}")
    return "\n\n".join(parts) + "\n"
