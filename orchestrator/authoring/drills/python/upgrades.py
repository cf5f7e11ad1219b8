"""Draft upgrade tasks: rewrite working code so that it uses API which the new release no longer has.

The rewrites are guesses. One counts only if it behaves on the old release as the original does on the new.
"""

import ast
import difflib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from contexts.corpus.examples.names import parse_python
from orchestrator.authoring.drills.drafts import FUNCTION, Draft, Source
from orchestrator.authoring.drills.python.statements import callee, is_literal, module_text, parameter_names
from orchestrator.diagnosis.mentions import last_name
from orchestrator.ecosystems.api import Symbol


@dataclass(frozen=True)
class Removal:
    old: str
    """The dotted name that is gone, or whose keyword is."""
    keyword: str
    successors: tuple[str, ...]
    """The keywords that it has gained, or the dotted names that may have taken its place."""

    def __str__(self) -> str:
        return f"{self.old}({self.keyword}=)" if self.keyword else self.old

    @property
    def subject(self) -> str:
        """A keyword that is gone from several functions is one change."""
        return self.keyword or self.old

    @property
    def features(self) -> set[str]:
        """Code that uses none of these names cannot be rewritten."""
        return {last_name(self.old)} if self.keyword else set(map(last_name, self.successors))


def changed_since(old: Sequence[Symbol], new: Sequence[Symbol]) -> set[str]:
    """The last names of what was added, moved or given another signature."""
    signatures = {name: symbol.signature for symbol in old for name in (symbol.name, *symbol.aliases)}
    return {last_name(symbol.name) for symbol in new if signatures.get(symbol.name) != symbol.signature}


def removals(old: Sequence[Symbol], new: Sequence[Symbol]) -> Iterator[Removal]:
    now = {name: symbol for symbol in new for name in (symbol.name, *symbol.aliases)}
    for symbol in old:
        if symbol.name in now:
            was, has = (parameter_names([one])[last_name(one.name)] for one in (symbol, now[symbol.name]))
            gained = tuple(name for name in has if name not in was)
            yield from (Removal(symbol.name, name, gained) for name in was if name not in has)
        else:
            owner, _, own = symbol.name.rpartition(".")
            near = [
                one.name for one in new if one.name.rpartition(".")[0] == owner and one.kind == symbol.kind
            ]
            moved = [
                one.name for one in new if last_name(one.name) == own and one.kind == symbol.kind != "method"
            ]
            alike = [name for name in near if now[name].signature == symbol.signature]
            similar = difflib.get_close_matches(symbol.name, near, 3, 0)
            yield Removal(symbol.name, "", tuple(dict.fromkeys([*moved, *similar, *alike[:3]])))


def keyword_values(sources: Sequence[Source]) -> dict[str, list[str]]:
    """The literal values that the sources give to each keyword. An address becomes the checks' server."""
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for node in (node for source in sources for node in ast.walk(parse_python(source.code) or ast.Pass())):
        if isinstance(node, ast.keyword) and node.arg and is_literal(node.value):
            found[node.arg][re.sub(r"^'http://.*'$", "SERVER", ast.unparse(node.value))] = None
    return {name: sorted(values, key=len)[:3] for name, values in found.items()}


def rewrites(draft: Draft, removal: Removal, values: dict[str, list[str]]) -> Iterator[Draft]:
    """Drafts whose starter may be the reference as it was written for the old release."""
    upgrade = replace(draft, change=str(removal))
    if not removal.keyword:
        yield from (replace(upgrade, starter=one) for one in _renamed(draft.reference, removal))
        return
    yield from (replace(upgrade, starter=one) for one in _with_old_keyword(draft.reference, removal))
    # No source may use the keyword that replaced the old one, so it is added to a call that works without it.
    for name in removal.successors:
        for value in values.get(name, ()):
            if reference := _with_parameter(draft.reference, removal, name):
                cases = tuple(f"{case[:-1]}, {value})" for case in draft.cases)
                for starter in _with_old_keyword(reference, replace(removal, successors=(name,)), only=name):
                    yield replace(upgrade, reference=reference, starter=starter, cases=cases)


def _renamed(code: str, removal: Removal) -> Iterator[str]:
    owner, _, old = removal.old.rpartition(".")
    for successor in removal.successors:
        place, _, new = successor.rpartition(".")
        text = re.sub(rf"\b{re.escape(successor)}\b", removal.old, code)
        text = text.replace(f"from {place} import {new}\n", f"from {owner} import {new}\n")
        if (text := re.sub(rf"\b{new}\b(?!=)", old, text)) != code:
            yield text


def _call(tree: ast.AST, removal: Removal) -> ast.Call | None:
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return next((call for call in calls if callee(call) == last_name(removal.old)), None)


def _with_parameter(code: str, removal: Removal, name: str) -> str | None:
    tree = ast.parse(code)
    function = next(node for node in tree.body if getattr(node, "name", "") == FUNCTION)
    if not (call := _call(function, removal)) or re.search(rf"\b({name}|{removal.keyword})\b", code):
        return None
    # The parameter has the old name, since the new one is the answer.
    call.keywords.append(ast.keyword(name, ast.Name(removal.keyword, ast.Load())))
    function.args.args.append(ast.arg(removal.keyword))  # type: ignore[attr-defined]
    return _text(tree)


def _with_old_keyword(code: str, removal: Removal, only: str | None = None) -> Iterator[str]:
    """Each keyword in turn gets the old name, with its own value or with the one that this wraps."""
    call = _call(ast.parse(code), removal)
    for place, keyword in enumerate(call.keywords if call else ()):
        for unwrap in (False, True) if only in (None, keyword.arg) else ():
            tree = ast.parse(code)
            changed = _call(tree, removal).keywords[place]  # type: ignore[union-attr]
            changed.arg = removal.keyword
            if not unwrap or _unwrap(tree, changed):
                yield _text(tree)


def _unwrap(tree: ast.Module, keyword: ast.keyword) -> bool:
    """Make `old=Wrapper(value)` into `old=value`, also if the wrapper is first put in a variable."""
    for block in (node.body for node in ast.walk(tree) if isinstance(getattr(node, "body", None), list)):  # type: ignore[attr-defined]
        for node in block:
            if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == ast.unparse(keyword.value):
                keyword.value = node.value
                block.remove(node)
    wrapper = keyword.value
    inside = (
        [*wrapper.args, *(one.value for one in wrapper.keywords)] if isinstance(wrapper, ast.Call) else []
    )
    keyword.value = inside[0] if len(inside) == 1 else wrapper
    return len(inside) == 1


def _text(tree: ast.Module) -> str:
    """Without the imports that are no longer used, which would give the answer away."""
    rest = [ast.unparse(node) for node in tree.body if not isinstance(node, ast.Import | ast.ImportFrom)]
    used, imports = set(re.findall(r"\w+", "\n".join(rest))), []
    for node in tree.body:
        if isinstance(node, ast.Import):
            imports.append(ast.unparse(node))
        elif isinstance(node, ast.ImportFrom):
            kept = (alias for alias in node.names if (alias.asname or alias.name) in used)
            imports += [f"from {node.module} import {ast.unparse(alias)}" for alias in kept]
    return module_text(imports, rest)
