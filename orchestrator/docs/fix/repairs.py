"""Repair an example's missing imports and renamed API without a model, and prove it by running it."""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import islice, product

from contexts.corpus.examples.names import likely_imports
from contexts.corpus.examples.page_examples import PageExample, imports_in, prerequisites
from orchestrator.docs.audit.runner import ExampleRun, ExampleRunner
from orchestrator.ecosystems.api import ApiChecker, Symbol, importable
from orchestrator.store.records import Misuse

_MOST_TRIES = 6
_MOST_RENAMES = 8
_FROM_IMPORT = re.compile(r"(\s*)from ([\w.]+) import ([\w, ]+?)(\s*(?:#.*)?)")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_ALIKE = 0.8
"""How alike two names must be spelt for one to be taken as the other's new name."""


@dataclass(frozen=True)
class Repair:
    lines: Mapping[int, Sequence[str]]
    """By line of the page, the lines of code that take its place."""
    changes: tuple[str, ...]
    """Each as a sentence."""
    code: str
    run: ExampleRun
    """Of the repaired example."""
    guessed: bool
    """A new name is only the nearest one, so the example may now do something else."""
    builds_on_others: bool
    """It still needs what an earlier example of the page defines."""


class Repairer:
    def __init__(
        self,
        runner: ExampleRunner,
        checker: ApiChecker,
        modules: Sequence[str],
        api: Sequence[Symbol],
        examples: Sequence[PageExample],
    ) -> None:
        """`examples` are those of all pages. They show how the docs import each name."""
        self._runner, self._checker, self._modules = runner, checker, modules
        likely = likely_imports([example.code for example in examples], importable(api), modules)
        self._imports = {name: [one.statement(name) for one in sources] for name, sources in likely.items()}

    def importable(self, name: str, example: PageExample, page: Sequence[PageExample]) -> list[str]:
        """The statements that may import a name. A placeholder such as `token` has none."""
        own = [text for one in page for bound, text in imports_in(one) if bound == name]
        if any(name in one.defined - dict(imports_in(one)).keys() for one in page if one.line < example.line):
            return []
        as_api = name[0].isupper() or re.search(rf"(?<![\w.]){name}[.(]|@{name}\b", example.code)
        return list(dict.fromkeys([*own, *(self._imports.get(name, ()) if as_api else ())]))

    def runs_in_its_page(self, example: PageExample, page: Sequence[PageExample]) -> bool:
        """Whether all that it lacks is in earlier examples, and it does not fail after those."""
        lacking = example.undefined - {
            name for one in page if one.line < example.line for name in one.defined
        }
        builds_on_them = bool(example.undefined) and not lacking
        return builds_on_them and self._runner.run(example, page).state != "failed"

    def repair(
        self,
        example: PageExample,
        page: Sequence[PageExample],
        *,
        alone: bool = False,
        needed: Collection[str] = (),
    ) -> Repair | None:
        """With `alone`, it also gets the imports of earlier examples. `needed` is API that a task needs."""
        if not example.tree:
            return None
        earlier = {name for one in page if one.line < example.line and not alone for name in one.defined}
        choices = [self.importable(name, example, page) for name in sorted(example.undefined - earlier)]
        for imports in islice(product(*filter(None, choices)), _MOST_TRIES):
            repair = self._with(_joined(imports), example, page, needed)
            if repair:
                return repair
        return None

    def _with(
        self,
        imports: Sequence[str],
        example: PageExample,
        page: Sequence[PageExample],
        needed: Collection[str],
    ) -> Repair | None:
        before = [one.code for one in prerequisites(example, page) if one.tree]
        prelude = "".join([*before, *(f"{line}\n" for line in imports)])
        lines, original = example.code.split("\n"), example.code.split("\n")
        changes, guessed = [f"Add `{line}`." for line in imports], False
        for _ in range(_MOST_RENAMES):
            # `lines` keeps an entry for each line of the page, and a split import makes two of one.
            owners = [index for index, text in enumerate(lines) for _ in text.split("\n")]
            found = self._checker.check(prelude + "\n".join(lines), modules=self._modules).misuses
            skipped = prelude.count("\n")
            if any(skipped - len(imports) < misuse.line <= skipped for misuse in found):
                return None
            misuse = next((misuse for misuse in found if misuse.line > skipped), None)
            if misuse is None:
                break
            index = owners[misuse.line - skipped - 1]
            misuse = self._with_new_home(misuse, lines[index])
            renamed = _renamed(lines, index, misuse)
            if renamed == lines:
                return None
            lines, guessed = renamed, guessed or not _is_new_name(misuse, needed)
            is_import = misuse.kind == "module" and "import" in lines[index]
            new = lines[index].strip() if is_import else misuse.nearest
            changes.append(f"Replace `{misuse.symbol}`{', as in' if is_import else ' with'} `{new}`.")
        else:
            return None
        if imports:
            _add_imports(lines, imports, example)
        repaired = replace(example, code="\n".join(lines))
        run = self._runner.run(repaired, page) if changes else None
        if run is None or run.state not in ("ran", "network", "file", "input"):
            return None
        edited = {example.line + n: new.split("\n") for n, new in enumerate(lines) if new != original[n]}
        return Repair(
            edited,
            tuple(dict.fromkeys(changes)),
            repaired.code,
            run,
            guessed,
            bool(prerequisites(repaired, page)),
        )

    def _with_new_home(self, misuse: Misuse, line: str) -> Misuse:
        """For an import from a module that is gone: where the docs or the library have its names now."""
        imported = _FROM_IMPORT.fullmatch(line)
        if misuse.kind != "module" or not imported:
            return misuse
        name = re.split(r"\W", imported[3])[0]
        homes = [text.split()[1] for text in self._imports.get(name, ()) if text.endswith(f" import {name}")]
        homes = [home for home in homes if home != imported[2] and home.partition(".")[0] in self._modules]
        return misuse.model_copy(update={"nearest": f"{homes[0]}.{name}"}) if homes else misuse


def _joined(imports: Sequence[str]) -> list[str]:
    """Plain imports first, then one line for each module that names are imported from."""
    names = defaultdict(list)
    for line in sorted(line for line in imports if line.startswith("from ")):
        start, _, name = line.partition(" import ")
        names[start].append(name)
    plain = sorted(line for line in imports if line.startswith("import "))
    return [*plain, *(f"{start} import {', '.join(own)}" for start, own in names.items())]


def _add_imports(lines: list[str], imports: Sequence[str], example: PageExample) -> None:
    assert example.tree
    first = next(s for s in example.tree.body if getattr(s, "module", None) != "__future__")
    index = min(getattr(node, "lineno", first.lineno) for node in ast.walk(first)) - 1
    has_imports = isinstance(first, ast.Import | ast.ImportFrom)
    has_prompt = example.shown.split("\n")[index].lstrip(" \t").startswith((">>>", "In ["))
    while index and not has_prompt and not has_imports and lines[index - 1].startswith("# "):
        index -= 1
    lines[index] = "\n".join([*imports, *([] if has_imports or has_prompt else [""]), lines[index]])


def _parts(symbol: str) -> tuple[str, str]:
    """What holds the symbol, and its own name."""
    holder, _, name = symbol.removesuffix("=)").replace("(", ".").rpartition(".")
    return holder, name


def _is_new_name(misuse: Misuse, needed: Collection[str]) -> bool:
    old, new = (_parts(str(symbol))[1] for symbol in (misuse.symbol, misuse.nearest))
    return misuse.kind == "module" or misuse.nearest in needed or is_respelling(old, new)


def is_respelling(old: str, new: str) -> bool:
    """Opposites are spelt alike too, but differ at the start of a word, as `set` and `unset` do."""
    old_words, new_words = ([word.lower() for word in _WORD.findall(name)] for name in (old, new))
    was, now = "".join(old_words), "".join(new_words)
    gone, added = (
        [word for word in a if word not in b] for a, b in ((old_words, new_words), (new_words, old_words))
    )
    if was == now:
        return True
    if {"no", "non", "not"} & {*gone, *added} or any(
        a[:2] != b[:2] for a, b in zip(gone, added, strict=False)
    ):
        return False
    return SequenceMatcher(None, was, now).ratio() >= _ALIKE or now.startswith(was)


def _renamed(lines: Sequence[str], index: int, misuse: Misuse) -> list[str]:
    """The lines, with the nearest real name in place of the misuse. Unchanged if that cannot be done."""
    made, line = list(lines), lines[index]
    if not misuse.nearest:
        return made
    (holder, old), (home, new) = _parts(misuse.symbol), _parts(misuse.nearest)
    imported = _FROM_IMPORT.fullmatch(line)
    if misuse.kind == "keyword":
        made[index] = _replaced(line, rf"(?<![\w.]){old}(?=\s*=(?!=))", new)
    elif imported and (new in re.split(r"\W+", imported[3]) and (misuse.kind == "module" or new == old)):
        names = [name.strip() for name in imported[3].split(",")]
        # The names of a module that is gone are all looked for in one place. Running shows if they are there.
        staying = [name for name in names if name.split(" ")[0] != new and misuse.kind != "module"]
        moved = [name for name in names if name not in staying]
        statements = [f"from {imported[2]} import {', '.join(staying)}"] if staying else []
        statements.append(f"from {home} import {', '.join(moved)}")
        made[index] = "\n".join(imported[1] + statement for statement in statements) + imported[4]
    elif misuse.kind == "module" or (holder != home and old == new):
        made = [_replaced(one, rf"(?<![\w.]){re.escape(misuse.symbol)}\b", misuse.nearest) for one in lines]
    elif re.search(rf"\.{old}\b", line):
        made[index] = _replaced(line, rf"(?<=\.){old}\b", new)
    elif holder == home:
        made = [_replaced(one, rf"(?<![\w.]){old}\b(?!=[^=])", new) for one in lines]
    return made


def _replaced(line: str, pattern: str, new: str) -> str:
    """Outside strings and comments. An f-string may hold code, so it counts as code."""
    return "".join(part if plain else re.sub(pattern, new, part) for part, plain in _code_and_text(line))


def _code_and_text(line: str) -> Iterator[tuple[str, bool]]:
    for index, part in enumerate(parts := re.split(r"""("[^"]*"|'[^']*'|#.*)""", line)):
        yield part, index % 2 == 1 and not parts[index - 1].endswith("f")
