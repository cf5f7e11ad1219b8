"""Guess the imports and objects that an example leaves out, in any language."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar


class Binding(NamedTuple):
    """What a name is bound to. Each language's subclass writes the statement."""

    module: str
    name: str
    """The exported name, or `*` for the whole module."""

    def is_from(self, modules: Sequence[str]) -> bool:
        return any(self.module == one or self.module.startswith((f"{one}.", f"{one}/")) for one in modules)


Source = TypeVar("Source", bound=Binding)


def ranked_imports(
    shown: Iterable[tuple[str, Source]], exported: Iterable[Source], modules: Sequence[str]
) -> dict[str, list[Source]]:
    """Return what each name may be imported as, the likeliest first.

    How the docs import it (`shown`) goes before the library's exports, and the library's meaning of a name
    before another package's. Among exports, the shortest path goes first.
    """
    uses = Counter(shown)
    ranked = sorted(uses, key=lambda pair: (not pair[1].is_from(modules), -uses[pair]))
    ranked += [(one.name, one) for one in sorted(exported, key=lambda one: len(one.module))]
    found = defaultdict(list)
    for name, source in dict.fromkeys(ranked):
        found[name].append(source)
    return dict(found)


def usual_classes(codes: Iterable[str], classes: Iterable[str]) -> dict[str, str]:
    """Return the variables, such as `client`, that the docs nearly always make of one of these classes."""
    assignment = re.compile(r"^(?:export )?(?:const |let |var )?(\w+) = (?:new )?([\w.]*)(\(?)", re.M)
    made = Counter(found for code in codes for found in assignment.findall(code))
    total, known = Counter(name for name, *_ in made.elements()), set(classes)
    return {
        name: callee
        for (name, callee, call), count in made.items()
        if call and callee.rpartition(".")[2] in known and count >= 0.75 * total[name]
    }
