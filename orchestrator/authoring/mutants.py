"""Make mutants of a solution: copies with one small fault each, which good checks reject."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from orchestrator.ecosystems.changes import changed_lines
from orchestrator.ecosystems.ecosystem import Mutation
from orchestrator.ecosystems.registry import for_file
from prompts.files import Files

MUTANTS = 8
"""How many a task gets, unless the user says otherwise."""


@dataclass(frozen=True)
class Mutant:
    file: str
    line: int
    kind: str
    subject: str
    source: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.kind} `{' '.join(self.subject.split())[:60]}`"


def mutants(starter: Files, reference: Files, most: int = MUTANTS) -> list[Mutant]:
    """Only lines that the reference changes are mutated. The kinds take turns, in a fixed order."""
    kinds: dict[str, list[tuple[str, Mutation]]] = defaultdict(list)
    for file, content in sorted(reference.items()):
        text, lines = content.decode("utf-8-sig", "replace"), changed_lines(starter.get(file, b""), content)
        ecosystem = for_file(file)
        for change in ecosystem.mutations(text) if ecosystem else ():
            if change.line in lines:
                kinds[change.kind].append((file, change))
    found: dict[str, Mutant] = {}
    for turn in zip_longest(*(_spread(kinds[kind]) for kind in sorted(kinds, reverse=True))):
        for file, (line, kind, subject, apply) in filter(None, turn):
            if len(found) < most:
                found.setdefault(source := apply(), Mutant(file, line, kind, subject, source))
    return list(found.values())


def _spread(changes: Sequence[tuple[str, Mutation]]) -> list[tuple[str, Mutation]]:
    """In an order whose every beginning covers the whole file."""
    return [changes[index] for index in sorted(range(len(changes)), key=lambda index: f"{index:016b}"[::-1])]
