"""Apply a renaming to what a trial is given: tasks, docs and attachments."""

import ast
from collections.abc import Iterable
from typing import Any

from contexts.attachment import PYTHON, SITE_PACKAGES, Attachment, OutsideServer
from contexts.corpus.examples.names import parse_python
from contexts.corpus.pages import Corpus, Page
from contexts.json_values import with_texts
from orchestrator.disguise.choosing import usual_imports
from orchestrator.disguise.code import renamed_file
from orchestrator.disguise.text import renamed_paths, renamed_text, renamed_words
from orchestrator.errors import BadInput
from orchestrator.store.renaming import WORD, Renaming
from prompts.files import Files
from prompts.suite import Task


def renamed_task(task: Task, renaming: Renaming) -> Task:
    def files(held: Files) -> Files:
        return {renamed_words(path, renaming): renamed_file(path, held[path], renaming) for path in held}

    def symbols(value: Any) -> Any:
        return with_texts(
            value, lambda text: renamed_words(renamed_paths(text, renaming), renaming), keys=True
        )

    def command(line: str) -> str:
        return renamed_text(f"$ {line}", renaming).removeprefix("$ ")

    own = names_defined(task.starter | task.reference)
    prompt = renamed_text(task.prompt, renaming, own)
    if renaming.new_name not in prompt:
        prompt += f"\n\nThe library is imported as `{renaming.new_name}`."
    return task.model_copy(
        update={
            "prompt": prompt,
            "file": renamed_words(task.file, renaming),
            "rubric": task.rubric and renamed_text(task.rubric, renaming, own),
            "expectations": tuple(renamed_text(one, renaming, own) for one in task.expectations),
            "api": task.api.model_validate(symbols(task.api.model_dump())),
            "entry": task.entry.model_validate(symbols(task.entry.model_dump())),
            "commands": tuple(map(command, task.commands)),
            "service": task.service
            and task.service.model_copy(update={"command": command(task.service.command)}),
            "source": None,
            "starter": files(task.starter),
            "checks": files(task.checks),
            "reference": files(task.reference),
            "right": {name: files(held) for name, held in task.right.items()},
            "wrong": {name: files(held) for name, held in task.wrong.items()},
        }
    )


def names_defined(files: Files) -> set[str]:
    """The functions, classes, parameters and variables of the Python files."""
    found = set()
    for tree in filter(
        None, (parse_python(content) for path, content in files.items() if path.endswith(".py"))
    ):
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                found.add(node.name)
            elif isinstance(node, ast.arg):
                found.add(node.arg)
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                found.add(node.id)
    return found


def renamed_corpus(corpus: Corpus, renaming: Renaming) -> Corpus:
    """Lines keep their numbers and their origins, so findings still point at the real files."""
    renaming = _with_imports_of((page.text for page in corpus.pages), renaming)

    def renamed(page: Page) -> Page:
        texts = {key: renamed_text(getattr(page, key), renaming) for key in ("text", "description")}
        names = {key: _name(getattr(page, key), renaming) for key in ("title", "section")}
        addresses = {
            "path": _address(page.path, renaming),
            "url": page.url and _address(page.url, renaming),
            "aliases": (*page.aliases, *filter(None, [page.url])),
        }
        return page.model_copy(update=texts | names | addresses)

    pages = tuple(map(renamed, corpus.pages))
    title, summary = _name(corpus.title, renaming), renamed_text(corpus.summary, renaming)
    return corpus.changed(title=title, summary=summary, pages=pages)


def _with_imports_of(texts: Iterable[str], renaming: Renaming) -> Renaming:
    found = usual_imports(texts, renaming.module_paths)
    return renaming.model_copy(update={"usual_imports": renaming.usual_imports | found})


def _name(title: str, renaming: Renaming) -> str:
    first, space, rest = renamed_text(title, renaming).partition(" ")
    return renaming.modules.get(first, first) + space + rest


def _address(address: str, renaming: Renaming) -> str:
    new = {real: new for real, new in renaming.scoped.items() if real[0].isupper()} | renaming.modules
    return WORD.sub(lambda word: new.get(word[0], word[0]), renamed_words(address, renaming))


def renamed_attachment(context: str, attachment: Attachment, renaming: Renaming) -> Attachment:
    """Rename the user's own files in it, such as a skill. The corpus is renamed already."""
    for server in (server for server in attachment.servers if isinstance(server, OutsideServer)):
        if not any(placeholder in server.model_dump_json() for placeholder in (PYTHON, SITE_PACKAGES)):
            raise BadInput(
                f"the context {context} gets its docs from the server {server.name}, which knows only "
                "the real library. Drop that context, or the disguise."
            )
    own = [file.text.strip() for file in attachment.own_files]
    renaming = _with_imports_of(own, renaming)

    def renamed(text: str) -> str:
        from_the_corpus = attachment.corpus and not any(part in text for part in own)
        # An index that was given by its URL is no file of the user's, and is known by the real names in it.
        is_real = not from_the_corpus or renamed_words(renamed_paths(text, renaming), renaming) != text
        return renamed_text(text, renaming) if is_real else text

    fields = attachment.model_dump()
    for key in ("instruction", "stuffed", "memory", "files", "skills", "servers", "own_files"):
        fields[key] = with_texts(fields[key], renamed, keys=True)
    for skill, real in zip(fields["skills"], attachment.skills, strict=True):
        skill["binary"] = {renamed(name): content for name, content in real.binary.items()}
    return Attachment.model_validate(fields)
