"""Check the TypeScript and JavaScript examples of the docs against the library, for `docs audit`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from contexts.corpus.examples import javascript
from contexts.corpus.examples.blocks import Example
from contexts.corpus.examples.javascript import COMPONENTS, Import, javascript_examples, package_of
from contexts.corpus.pages import Corpus, Page
from orchestrator.ecosystems.api import ApiChecker, Findings
from orchestrator.store.records import Deprecation, Misuse

Found = TypeVar("Found", Misuse, Deprecation)

_ELLIPSIS = re.compile(r"(?:\.\.\.|…),?(?=[ \t]*(?:[)\]};]|//|$))", re.M)
_HEADING = re.compile(r"^#+ ", re.M)
_MEANT_TO_FAIL = re.compile(r"@ts-expect-error|@ts-ignore")


def checked_pages(
    corpus: Corpus, checker: ApiChecker, modules: Sequence[str]
) -> Iterator[tuple[Page, Findings]]:
    """The findings have the lines of the page."""
    implied = implied_imports(corpus.pages, modules)
    for page in corpus.pages:
        if examples := javascript_examples(page.text):
            yield page, _check_page(examples, implied, checker, modules)


def implied_imports(pages: Sequence[Page], modules: Sequence[str]) -> dict[str, Import]:
    """Docs often leave out imports. A name that always comes from the same module holds on every page."""
    meanings = defaultdict(list)
    for example in (example for page in pages for example in javascript_examples(page.text)):
        for name, source in javascript.imports(example.code).items():
            meanings[name].append(source)
    return {
        name: max(sources, key=sources.count)
        for name, sources in meanings.items()
        if len({source.module for source in sources}) == 1 and package_of(sources[0].module) in modules
    }


def _check_page(
    examples: Sequence[Example],
    implied: Mapping[str, Import],
    checker: ApiChecker,
    modules: Sequence[str],
) -> Findings:
    blocks = {f"block{index}.{_ending(example)}": example for index, example in enumerate(examples)}
    codes = {file: _completed(example.code) for file, example in blocks.items()}
    while True:
        files = _as_modules(codes, blocks, implied)
        findings = checker.check("", file="page.ts", modules=modules, local=files, also=list(files))
        if not findings.unparsable:
            break
        # Of a block that does not parse, the imports can still be checked.
        file = findings.unparsable.partition(":")[0]
        if (imports := _only_imports(codes[file])) != codes[file]:
            codes[file] = imports
        else:
            del codes[file]

    def is_shown(file: str, line: int | None) -> bool:
        """Not for an import that was added here, nor a line that the docs mark as an error."""
        lines = ["", "", *blocks[file].code.split("\n")[:-1]]
        return bool(line and line + 1 < len(lines) and not _MEANT_TO_FAIL.search(lines[line]))

    def on_page(found: Found) -> Found:
        return found.model_copy(update={"line": blocks[found.file].line + (found.line or 1) - 1})

    return replace(
        findings,
        misuses=tuple(on_page(one) for one in findings.misuses if is_shown(one.file, one.line)),
        deprecations=tuple(on_page(one) for one in findings.deprecations if is_shown(one.file, one.line)),
    )


def _completed(code: str) -> str:
    """Without the `...` of parts left out, and with a receiver if the block starts at `.method()`."""
    return re.sub(r"\A(\s*)(?=\.\w)", r"\1unknown", _ELLIPSIS.sub("", code))


def _ending(example: Example) -> str:
    if example.language in COMPONENTS:
        return example.language
    # The compiler follows `require` only in JavaScript. Blocks marked `js` often hold types or JSX.
    if re.search(r"\brequire\(", example.code) and "j" in example.language:
        return "jsx"
    return "tsx" if re.search(r"/>|</", example.code) else "ts"


def _as_modules(
    codes: Mapping[str, str], blocks: Mapping[str, Example], implied: Mapping[str, Import]
) -> dict[str, bytes]:
    """Each block as a module, which imports the names that it lacks from the blocks before it.

    The added lines come last, so that the others keep their numbers. Docs reuse names such as `result`,
    so one that several blocks declare holds only up to the next heading.
    """
    declarations = Counter(name for code in codes.values() for name in javascript.declared(code))
    imported, files = dict(implied), {}
    shared: dict[str, Import] = {}
    for file, code in codes.items():
        if _HEADING.search(blocks[file].prose):
            shared = {name: source for name, source in shared.items() if declarations[name] == 1}
        if file.endswith(COMPONENTS):
            files[file] = code.encode(errors="replace")
            continue
        known, own = shared | imported, sorted(javascript.declared(code))
        added = [known[name].statement(name) for name in sorted(javascript.outside_names(code) & set(known))]
        added += [f"export {{ {name} as shared_{name} }};" for name in own]
        files[file] = "\n".join([code, ";", *added]).encode(errors="replace")
        imported |= javascript.imports(code)
        shared |= {name: Import(f"./{file}", f"shared_{name}") for name in own}
    return files


def _only_imports(code: str) -> str:
    lines = [""] * (code.count("\n") + 1)
    for name, source, position in javascript.located_imports(code):
        lines[code.count("\n", 0, position)] += source.statement(name)
    return "\n".join(lines)
