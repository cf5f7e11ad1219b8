"""Write a proven draft as a task: its prompt, its starter and its checks."""

import keyword
import re
import textwrap
from collections.abc import Collection, Mapping, Sequence

from contexts.corpus.pages import Page
from contexts.library import Library
from orchestrator.authoring.drills.drafts import DOCSTRING, FUNCTION, Proven
from orchestrator.authoring.drills.language import DrillLanguage
from orchestrator.authoring.rules import names_it
from orchestrator.diagnosis.mentions import last_name
from orchestrator.ecosystems.registry import ECOSYSTEMS
from orchestrator.report.figures import listed
from prompts.files import Files
from prompts.suite import ApiRules, Task

_SERVER = (
    "`SERVER` is the address of a local HTTP server, which answers every request with status 200 and "
    'the JSON `{"path": PATH}`. A `[request]` line is a request that it must receive, shown without the '
    "headers that every client sends."
)
_ARTICLES = {"a", "an", "the", "given", "specified", "provided", "new", "returns", "return", "this"}
_JOINTS = {
    *("of", "to", "in", "into", "from", "with", "and", "or", "by", "for", "that", "as", "is", "if", "on"),
    *("at", "until", "when", "which", "between", "using", "based"),
}
_KINDS = {"docs": "the example", "docstring": "the docstring", "test": "the test"}


def solution_file(library: Library) -> str:
    return ECOSYSTEMS[library.ecosystem].solution_file


def shared_checks(library: Library) -> Files:
    path = ECOSYSTEMS[library.ecosystem].recorded_cases
    return {path.name: path.read_bytes()}


def summaries(pages: Sequence[Page]) -> dict[str, str]:
    """The first sentence about each symbol in a package's own docs, by the name in its heading."""
    found: dict[str, str] = {}
    for page in pages:
        for name, text in re.findall(r"^#+ `([\w.$]+)`\n(.*?)(?=^#|\Z)", page.text, re.M | re.S):
            prose = re.sub(r"```.*?```|@summary |^@(name|category|group).*?$", "", text, flags=re.S | re.M)
            paragraphs = [one for one in re.split(r"\n\s*\n", prose.strip()) if re.match(r"\s*[A-Z]", one)]
            first = " ".join("".join(paragraphs[:1]).split())
            plain = re.sub(r"\[([^][]*)\]\([^()]*\)|:\w+:|[*`]", r"\1", first)
            sentence = re.split(r"(?<!e\.g)(?<!i\.e)[.:](?: |$)", plain)[0]
            if 3 <= len(sentence.split()) <= 40:
                found.setdefault(name, sentence.replace('"', "'").replace("\\", ""))
    return found


def gives_away(text: str, proven: Proven) -> str | None:
    """A name in the text that the solution is to find in the library. A plain word is no such name."""
    given = proven.draft.starter + "".join(proven.shown)
    for name in (last_name(symbol.name) for symbol in proven.used):
        if names_it(text, name) and not re.search(rf"\b{re.escape(name)}\b", given):
            return name
    return None


class TaskWriter:
    def __init__(
        self,
        library: Library,
        language: DrillLanguage,
        about: Mapping[str, str],
        names: Collection[str],
        since: str | None,
    ) -> None:
        """`about` has the `summaries`, and `names` the last names of the library's API."""
        self._library, self._about, self._names, self._since = library, about, names, since
        self._language, self._file = language, solution_file(library)

    def task(self, name: str, proven: Proven) -> Task:
        draft, function, docstring = proven.draft, self.function_name(proven), self._docstring(proven)

        def filled(text: str) -> bytes:
            return text.replace(FUNCTION, function).replace(DOCSTRING, docstring).encode()

        paragraphs = [self._request(proven), *self._examples(proven)]
        origin = f"From {_KINDS[proven.source.kind]} at {proven.source.location}."
        checks = self._language.checks(proven.cases, len(proven.shown))
        if draft.change:
            origin = f"Upgrade from {self._since}, which had {draft.change}. {origin}"
        return Task(
            id=name,
            library=self._library.name,
            prompt=filled("\n\n".join(filter(None, paragraphs))).decode(),
            file=self._file,
            metrics=("import", "api", "behaviour"),
            api=ApiRules(require=(proven.used[0].name,)),
            generated=origin,
            drill=True,
            starter={self._file: filled(draft.starter)},
            reference={self._file: filled(draft.reference)},
            checks={name: filled(text) for name, text in checks.items()} | shared_checks(self._library),
        )

    def function_name(self, proven: Proven) -> str:
        source = proven.source
        phrases = [*self._summaries(proven)[:1], self._topic(proven)]
        taken = set(re.findall(r"\w+", proven.draft.reference)) | set(self._names)
        for phrase in reversed(phrases) if source.kind == "test" else phrases:
            words = _leading_words(phrase)
            name = self._language.identifier(words)
            if len(words) > 1 and name not in taken and not keyword.iskeyword(name):
                return name
        words = ["read", *" ".join(proven.draft.results[:1]).replace("-", " ").split()]
        return "_".join(words) if words[1:] and "_".join(words).isidentifier() else "compute"

    def _summaries(self, proven: Proven) -> list[str]:
        called = [one for one in proven.used if one.kind != "property"] or proven.used
        short = self._language.has_short_headings
        names = [[one.name, *one.aliases, *[last_name(one.name)] * short] for one in called]
        found = [next((self._about[name] for name in group if name in self._about), "") for group in names]
        found = found if any(found) else [proven.source.sentence]
        return [one for one in dict.fromkeys(found) if one and not gives_away(one, proven)][:3]

    def _topic(self, proven: Proven) -> str:
        topic = proven.source.topic
        if proven.source.kind == "docstring" or "`" in topic or gives_away(topic, proven):
            return ""
        return " ".join(re.findall(r"[^\W_][\w':,-]*", topic.replace("_", " ")))

    def _docstring(self, proven: Proven) -> str:
        draft = proven.draft
        sends = "[request]" in "".join(proven.shown.values())
        returned = listed([f"the {one}" for one in draft.results], None) or "the result"
        if draft.change:
            return f"Return {returned}."
        verb = "Send the request and return" if sends else "Return"
        sentences = [f"{verb} {returned}, as the task's examples show."]
        if draft.helpers:
            sentences.append(f"Use {listed([f'`{name}`' for name in draft.helpers], None)} from above.")
        if quoted := [f'"{one}"' for one in self._summaries(proven)]:
            sentences.append(f"It needs what the library describes as {listed(quoted)}.")
        lines = textwrap.wrap(" ".join(sentences), 90, break_long_words=False, break_on_hyphens=False)
        return self._language.docstring(lines)

    def _request(self, proven: Proven) -> str:
        draft, library = proven.draft, self._library
        using = f"using the {self._language.name} library {library.name}"
        if draft.change:
            return (
                f"`{self._file}` works with {library.name} {self._since}. It fails with {library.version}, "
                f"which no longer has `{draft.change}`. Make it work with {library.version}, "
                "and keep its interface."
            )
        sentences = [f"Complete the function `{FUNCTION}` in `{self._file}`, {using}."]
        visible = "\n".join([draft.starter, *proven.shown, *proven.shown.values()])
        if unseen := [f"`{one}`" for one in draft.constants if not _occurs(one, visible)]:
            sentences.append(f"You will need the value{'s' * (len(unseen) > 1)} {listed(unseen, None)}.")
        return " ".join(sentences)

    def _examples(self, proven: Proven) -> list[str]:
        blocks = []
        for case, outcome in proven.shown.items():
            blocks.append(textwrap.indent(case, self._language.prompt) + f"\n{outcome}".rstrip())
        text = "\n\n".join(blocks)
        notes = [_SERVER] if "SERVER" in text else []
        if "[raises" in text or "[throws" in text:
            notes.append("Of an exception, only the type counts.")
        if re.search(r"^[\[({]", "\n".join(proven.shown.values()).replace("[r", ""), re.M) and "{" in text:
            notes.append("The order of keys does not count.")
        return [
            "It must behave as in these examples, and in the same way for other values:",
            textwrap.indent(text, "    "),
            " ".join(notes),
        ]


def task_name(proven: Proven, taken: Collection[str]) -> str:
    symbol, draft = proven.used[0], proven.draft
    own = symbol.name.split(".")[-2 if symbol.kind in ("method", "property") else -1 :]
    if draft.change:
        own = ["upgrade", draft.change.partition(".")[2]]
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", "-".join(own))
    stem = re.sub(r"[^a-z0-9]+", "-", spaced.lower()).strip("-")[:50].rstrip("-") or "task"
    names = (f"{stem}-{number}" if number > 1 else stem for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


def _leading_words(phrase: str) -> list[str]:
    """`parse`, `url` for "Parses a URL into its parts"."""
    clause = re.split(r"[,(;]", phrase)[0].lower()
    words = [word for word in re.findall(r"[a-z][a-z0-9]*", clause) if word not in _ARTICLES]
    if words and phrase[0].isupper():
        words[0] = re.sub(r"(?<=ch|sh|ss)es$|(?<![sui])s$", "", re.sub("ies$", "y", words[0]))
    if len(words) > 5:
        words = words[: next((place for place in (5, 4, 3, 2) if words[place] in _JOINTS), 4)]
    return words[:-1] if words and words[-1] in _JOINTS else words


def _occurs(constant: str, text: str) -> bool:
    bare = constant.removeprefix("b").strip("'\"")
    return (
        not bare.strip()
        or bare == "__main__"
        or bool(re.search(rf"(?<!\w){re.escape(bare.strip())}(?!\w)", text))
    )
