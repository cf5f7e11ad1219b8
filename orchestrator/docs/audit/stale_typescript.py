"""Check the TypeScript and JavaScript examples of the docs against the library, for `docs audit`."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from contexts.corpus.examples import javascript
from contexts.corpus.examples.blocks import Example
from contexts.corpus.examples.imports import usual_classes
from contexts.corpus.examples.javascript import COMPONENTS, Import, javascript_examples, package_of
from contexts.corpus.pages import Corpus, Page
from contexts.library import Library
from contexts.syntax import parse_javascript
from orchestrator.docs.audit.checked_page import CheckedPage
from orchestrator.ecosystems.api import ApiChecker, Symbol
from orchestrator.errors import BadInput
from orchestrator.store.records import Misuse

_ELLIPSIS = re.compile(
    r"((?:=>|[=:?]|\breturn)\s*)?(?:\.\.\.|…)(,?)(?=[ \t]*(?:[)\]};>]|/[/*>]|$)|(?<=,))", re.M
)
_HEADING = re.compile(r"^#+ ", re.M)
_SIGNATURE = re.compile(rf"\((?:class )?\{{\s*(?:(?:static|async) )*({javascript.NAME})[(<]")
"""Matches a method by itself, as `_completed` returns it."""
_SETUP = "setup.ts"
_GLOBALS = ("Array", "Date", "Error", "Map", "Promise", "Request", "Response", "Set", "URL", "fetch")
"""Names that a library may export, and that mean the runtime's own where the docs never import them."""


class TypeScriptExamples:
    inspects_objects = False
    code_suffixes = (".js", ".cjs", ".mjs", ".node")

    def __init__(self, corpus: Corpus, modules: Sequence[str], api: Sequence[Symbol]) -> None:
        self._modules = modules
        codes = [example.code for page in corpus.pages for example in javascript_examples(page.text)]
        names = [
            name for one in api if one.kind in ("class", "function") for name in (one.name, *one.aliases)
        ]
        imported = Counter(name for code in codes for name in javascript.imports(code))
        declared = Counter(name for code in codes for name in javascript.declared(code))
        # A name that the docs mostly declare themselves is the reader's own.
        self._own = set(declared - imported)
        likely = javascript.likely_imports(codes, names, modules)
        self._likely = {name: one for name, one in likely.items() if name not in self._own}
        self._shown = set(imported)
        usual = usual_classes(codes, (one.name.rpartition(".")[2] for one in api if one.kind == "class"))
        self._usual = {name: self._likely[made] for name, made in usual.items() if made in self._likely}

    def check(self, page: Page, setup: str, checker: ApiChecker) -> CheckedPage:
        """Check each block as a module, which imports what it lacks from the set-up and earlier blocks."""
        examples, invalid = javascript_examples(page.text), []
        blocks = {_SETUP: Example("ts", setup, -setup.count("\n"), "")}
        blocks |= {f"block{index}.{_ending(example)}": example for index, example in enumerate(examples)}
        codes = {file: _completed(example.code) for file, example in blocks.items()}
        while True:
            files = self._as_modules(codes, blocks)
            found = checker.check("", file="page.ts", modules=self._modules, local=files, also=list(files))
            if not found.unparsable:
                break
            if (file := found.unparsable.partition(":")[0]) == _SETUP:
                raise BadInput(f"the set-up code for {page.source} does not parse. Correct it:\n{setup}")
            # Of a block that does not parse, the imports can still be checked.
            codes[file] = "" if blocks[file] in invalid else _only_imports(codes[file])
            invalid.append(blocks[file])

        def on_page(file: str, line: int | None) -> int:
            return blocks[file].line + line - 1 if line and line <= blocks[file].code.count("\n") else 0

        # The compiler does not read a component's markup, so what that calls is unresolved.
        in_markup = [
            ("", one.line, name)
            for one in examples
            if one.language in COMPONENTS
            for name in re.findall(
                rf"({javascript.NAME})\(", re.sub(r"(?s)<script.*?</script>", "", one.code)
            )
        ]
        # Nor is a signature compared with the library's.
        signatures = [
            ("", blocks[file].line, name[1])
            for file, code in codes.items()
            if (name := _SIGNATURE.match(code))
        ]
        found = replace(
            found,
            misuses=tuple(
                one.model_copy(update={"line": on_page(one.file, one.line)})
                for one in found.misuses
                if not self._is_on_own_data(one, files[one.file].decode())
            ),
            deprecations=tuple(
                one.model_copy(update={"line": on_page(one.file, one.line)}) for one in found.deprecations
            ),
            unresolved=[
                *in_markup,
                *signatures,
                *(("", on_page(file, line), name) for file, line, name in found.unresolved),
            ],
        )
        return CheckedPage(examples, found, invalid)

    def _as_modules(self, codes: Mapping[str, str], blocks: Mapping[str, Example]) -> dict[str, bytes]:
        """Add each block's imports and exports. They come last, so that the other lines keep their numbers.

        Docs reuse names such as `result`, so one that several blocks declare holds up to the next heading.
        """
        declarations = Counter(name for code in codes.values() for name in javascript.declared(code))
        files, lasting, recent = {}, dict[str, Import](), dict[str, Import]()
        for file, code in codes.items():
            if _HEADING.search(blocks[file].prose):
                recent = {}
            lacking, own = javascript.outside_names(code), sorted(javascript.declared(code))
            known = (
                {name: self._likely[name] for name in lacking if self._is_api(name, code)} | lasting | recent
            )
            added = "".join(f"\n;{known[name].statement(name)}" for name in sorted(lacking & known.keys()))
            for name in sorted(lacking & self._usual.keys() - known.keys()):
                added += f"\n;{self._usual[name].statement(f'{name}_class')} var {name} = new {name}_class();"
            lasting |= {
                name: one
                for name, one in javascript.imports(code).items()
                if file == _SETUP or name not in self._own
            }
            if file.endswith(COMPONENTS):
                files[file] = f"{code}<script>{added}</script>".encode(errors="replace")
                continue
            added += "".join(f"\n;export {{ {name} as shared_{name} }};" for name in own)
            files[file] = (code + added).encode(errors="replace")
            for name in own:
                is_lasting = declarations[name] == 1 or file == _SETUP
                (lasting if is_lasting else recent)[name] = Import(f"./{file}", f"shared_{name}")
        return files

    def _is_on_own_data(self, misuse: Misuse, code: str) -> bool:
        """Whether a member is missing from a type without a name, such as a model that the example makes.

        The checker gives the package as the holder of such a member, as it does for the package's own.
        """
        holder, _, member = misuse.symbol.rpartition(".")
        is_of_import = javascript.imports(code).keys() & re.findall(rf"([\w$]+)\.{re.escape(member)}\b", code)
        return misuse.kind == "attribute" and holder in self._modules and not is_of_import

    def _is_api(self, name: str, code: str) -> bool:
        """Whether the docs import it from the library somewhere, or it is an export that the code calls."""
        is_called = re.search(rf"(?<![\w$.]){re.escape(name)}[(<]", code) and name not in _GLOBALS
        return name in self._likely and bool(name in self._shown or is_called)

    examples_in = staticmethod(javascript_examples)

    @staticmethod
    def imported(code: str) -> set[str]:
        return {one for one in javascript.imported_modules(code) if re.fullmatch(r"@?\w[\w./-]*", one)}

    @staticmethod
    def imported_names(code: str) -> set[str]:
        return set(javascript.imports(code))

    assigned_names = staticmethod(javascript.declared)
    outside_names = staticmethod(javascript.outside_names)

    @staticmethod
    def is_type_checked(example: Example) -> bool:
        """Whether a reader's compiler refuses what the declarations lack. An unmarked block may have none."""
        return "ts" in example.language and bool(re.search(r"ts|typescript", example.info, re.I))

    @staticmethod
    def not_installed(modules: Sequence[str], corpus: Corpus, library: Library) -> list[str]:
        packages = library.site_packages
        built_in = {path.name.partition(".")[0] for path in packages.glob("@types/node/*.d.ts")}
        names = dict.fromkeys(map(package_of, modules))
        return [name for name in names if name not in built_in and not (packages / name).exists()]


def _completed(code: str) -> str:
    """Return the code without the `...` of parts left out, and inside what a fragment needs to parse."""
    code = _ELLIPSIS.sub(lambda found: f"{found[1]}omitted{found[2]}" if found[1] else "", code)
    code = re.sub(r"\A(\s*)(?=\.\w)", r"\1omitted", code)
    attempts = (code, f"({code}\n)", f"({{{code}\n}})", f"(class {{{code}\n}})")
    return next((one for one in attempts if not parse_javascript(one).has_error), code)


def _ending(example: Example) -> str:
    if example.language in COMPONENTS:
        return example.language
    # The compiler follows `require` only in JavaScript. Blocks marked `js` often hold types or JSX.
    if re.search(r"\brequire\(", example.code) and "j" in example.language:
        return "jsx"
    return "tsx" if re.search(r"/>|</", example.code) else "ts"


def _only_imports(code: str) -> str:
    lines = [""] * (code.count("\n") + 1)
    for name, source, position in javascript.located_imports(code):
        lines[code.count("\n", 0, position)] += source.statement(name)
    return "\n".join(lines)
