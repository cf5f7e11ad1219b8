"""Write a context's attachment as files that a library can ship."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn
from urllib.parse import quote

from contexts.attachment import Attachment, OwnServer
from contexts.corpus.pages import Corpus
from contexts.corpus.selection import require_faithful
from contexts.library import Library
from contexts.llms_full import FILE
from contexts.registry import build_context
from contexts.servers.standalone import standalone
from orchestrator.cache import cache_folder
from orchestrator.errors import BadInput
from orchestrator.output import write_new
from orchestrator.report.console import progress, warn
from orchestrator.store.run_folder import RunFolder
from prompts.files import Executable
from prompts.yaml_file import unknown

# The contexts that give each form with no model and no run, the default first.
_FROM_SOURCE = {
    "llms-txt": ("llms-txt",),
    "llms-full": ("llms-full",),
    "skill": ("skill",),
    "mcp": ("hybrid", "vectorstore", "llms-txt"),
}


@dataclass(frozen=True)
class Chosen:
    context: str
    attachment: Attachment
    corpus: Corpus | None


def from_source(read_docs: Callable[[], Corpus], form: str, context: str | None, name: str | None) -> Chosen:
    kind = context or _FROM_SOURCE[form][0]
    if kind not in _FROM_SOURCE[form]:
        raise BadInput(
            f'from a SOURCE, --as {form} is made by {" or ".join(_FROM_SOURCE[form])}, and not by "{kind}". '
            "For another context, try it in a run, and give that with --run."
        )
    require_faithful(corpus := read_docs())
    options = build_context(kind, {"delivery": "file"} if kind == "llms-full" else {}, Path.cwd(), {})
    library = Library(name or corpus.title, "", (), Path(), Path())
    return Chosen(kind, options.attach(library, _DocsAlone(corpus)), corpus)


def from_run(run: RunFolder, form: str, context: str | None, library: str | None) -> Chosen:
    library = _one("library", library, list(run.meta.libraries))
    tested = {entry.name: run.attachment(entry.name, library) for entry in run.study.contexts}
    if context is not None and context not in tested:
        raise BadInput(unknown("context", context, tested))
    fitting = {
        name: attachment for name, attachment in tested.items() if attachment and _has(attachment, form)
    }
    if not fitting or (context and context not in fitting):
        subject = f'the context "{context}" cannot' if context else f"no context of {run.meta.name} can"
        fix = f"Use --context {' or '.join(fitting)}" if fitting else "Build it from a SOURCE"
        raise BadInput(f"{subject} be written as {form}. {fix}, or choose another --as.")
    context = _one("context", context, list(fitting))
    return Chosen(context, fitting[context], run.corpus(library, context))


def write_out(chosen: Chosen, form: str, folder: Path, base_url: str | None = None) -> list[str]:
    """Write every file, or none."""
    return write_new(folder, _files(chosen, form, base_url).items())


def _one(what: str, wanted: str | None, names: Sequence[str]) -> str:
    if wanted is None and len(names) != 1:
        raise BadInput(
            f"the run has more than one {what} that fits: {', '.join(names)}. Name one with --{what}."
        )
    if wanted is not None and wanted not in names:
        raise BadInput(unknown(what, wanted, names))
    return wanted or names[0]


def _own_servers(attachment: Attachment) -> list[OwnServer]:
    return [server for server in attachment.servers if isinstance(server, OwnServer)]


def _has(attachment: Attachment, form: str) -> bool:
    return {
        "llms-txt": any(server.kind == "pages" for server in _own_servers(attachment)),
        "llms-full": bool(attachment.stuffed) or FILE in attachment.files,
        "skill": bool(attachment.skills),
        "mcp": len(_own_servers(attachment)) == 1,
    }[form]


def _files(chosen: Chosen, form: str, base_url: str | None) -> Mapping[str, bytes]:
    attachment, corpus = chosen.attachment, chosen.corpus
    if form == "llms-full":
        texts = {FILE: attachment.stuffed or attachment.files[FILE]}
    elif form == "skill":
        return {
            f"{skill.name}/{path}": Executable(content) if path in skill.executable else content
            for skill in attachment.skills
            for path, content in skill.contents().items()
        }
    elif corpus is None:
        raise BadInput("the run's corpus is missing. Restore the run from a copy.")
    elif form == "llms-txt":
        (server,) = (server for server in _own_servers(attachment) if server.kind == "pages")
        index, links = str(server.settings["index"]), server.settings["links"]
        for link, path in links.items() if base_url and isinstance(links, dict) else ():
            index = index.replace(f"]({link})", f"]({str(base_url).rstrip('/')}/{quote(str(path))})")
        texts = {"llms.txt": index} | {page.path: page.text for page in corpus.pages}
    else:
        return standalone(
            _own_servers(attachment)[0], attachment.instruction, corpus, cache_folder(), progress
        )
    return {name: text.encode() for name, text in texts.items()}


@dataclass(frozen=True)
class _DocsAlone:
    """The services of a run, for contexts that need only a corpus."""

    docs: Corpus
    stand_in = True

    @property
    def cache(self) -> Path:
        return cache_folder()

    def corpus(self, library: Library) -> Corpus:
        return self.docs

    def warn(self, message: str) -> None:
        warn(message)

    def progress(self, label: str, total: int) -> AbstractContextManager[Callable[[int], None]]:
        return progress(label, total)

    def _no_run(self, *_: object, **__: object) -> NoReturn:
        raise BadInput("this context can be prepared only in a run. Give that run with --run.")

    with_docs = ask = room = count_tokens = environment = _no_run
