"""The static API check: compare code with the installed library, in a warm process of its environment."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from orchestrator.errors import ScoringError
from orchestrator.sandbox.environment import Environment
from orchestrator.sandbox.forkserver import Job
from orchestrator.sandbox.pool import ServerPool
from orchestrator.store.records import Deprecation, Misuse
from prompts.suite import ApiRules

NO_RULES = ApiRules()
SECONDS = 180


@dataclass(frozen=True)
class Findings:
    misuses: tuple[Misuse, ...] = ()
    used: tuple[str, ...] = ()
    """The library's symbols that the script uses."""
    missing: tuple[str, ...] = ()
    """Required symbols that it is not seen to use without running it. Alternatives are joined by ` or `."""
    unparsable: str | None = None
    deprecations: tuple[Deprecation, ...] = ()
    unresolved: Sequence[tuple[str, int, str]] = ()
    """The file, line and name of each name, member or option that could be neither found nor refuted.

    A dotted name is known to be the library's, and an option ends with `=`."""
    places: Sequence[Mapping[str, object]] = ()
    """The parts of the script's files that `proofs` refers to by number."""
    proofs: Mapping[str, Sequence[Sequence[int]]] = field(default_factory=dict)
    """For each required symbol that it may use: it does if all places of one list are executed."""
    marked: Mapping[str, str] = field(default_factory=dict)
    """Where code cannot be traced: copies of the script's files that report the places they reach."""

    def is_named(self, symbol: str) -> bool:
        """Whether the script has a place of its own that may use this required symbol."""
        return any(not proof or "file" in self.places[proof[0]] for proof in self.proofs.get(symbol, ()))

    def unproven(self, executed: Collection[int]) -> list[str]:
        """Return the required symbols of `proofs` that the executed places do not show to be used."""
        return [
            symbol
            for symbol, proofs in self.proofs.items()
            if not any(all(place in executed for place in proof) for proof in proofs)
        ]


@dataclass(frozen=True)
class Symbol:
    name: str
    """The shortest public dotted name."""
    kind: Literal["class", "function", "method", "property", "value"]
    signature: str
    """Parameter names and defaults, without annotations. Empty for what cannot be called."""
    aliases: tuple[str, ...] = ()
    """The other public names of the same object."""


def importable(api: Sequence[Symbol]) -> list[str]:
    """Return all dotted names of the symbols that are not members of a class."""
    return [
        name for one in api if one.kind not in ("method", "property") for name in (one.name, *one.aliases)
    ]


class ApiChecker(ABC):
    """Thread-safe. `preload` is imported once for all checks. By default, the library's modules are."""

    def __init__(self, environment: Environment, pool: ServerPool, preload: Sequence[str] = ()) -> None:
        self._environment, self._pool, self._preload = environment, pool, tuple(preload)
        self.configuration = ""
        """Code to run first if the library cannot be imported without it, as many for Django cannot."""

    @abstractmethod
    def check(
        self,
        source: bytes | str,
        *,
        file: str = "",
        rules: ApiRules = NO_RULES,
        modules: Sequence[str] = (),
        local: Mapping[str, bytes] | None = None,
        also: Sequence[str] = (),
        lines: Mapping[str, Sequence[int]] | None = None,
    ) -> Findings:
        """Check the source, and the `local` files that it imports or that `also` names.

        In a file that is in `lines`, only the uses on those lines count.
        """

    def public_api(self, modules: Sequence[str]) -> list[Symbol]:
        """List each public object once, sorted by name."""
        rows = self._ask(modules, question="surface")
        return [Symbol(name, kind, signature, tuple(aliases)) for name, kind, signature, aliases in rows]

    def overrides(self, source: str, modules: Sequence[str]) -> list[tuple[int, str, str, str]]:
        """List methods that cannot be called as their base's: line, base's name, and both's parameters."""
        return [tuple(row) for row in self._ask(modules, question="overrides", source=source)]

    def exports(self, specifier: str, modules: Sequence[str]) -> list[str] | None:
        """List the names that a module has once it is loaded. None if it cannot be loaded."""
        names: list[str] | None = self._ask(modules, question="exports", specifier=specifier)
        return names

    def _findings(self, modules: Sequence[str], rules: ApiRules, **request: object) -> Findings:
        require = [[rule] if isinstance(rule, str) else rule for rule in rules.require]
        reply = self._ask(modules, question="check", require=require, forbid=rules.forbid, **request)
        if "unparsable" in reply:
            return Findings(unparsable=reply["unparsable"])
        return Findings(
            misuses=tuple(dict.fromkeys(Misuse(**found) for found in reply["misuses"])),
            used=tuple(reply["used"]),
            missing=tuple(reply["missing"]),
            deprecations=tuple(dict.fromkeys(Deprecation(**found) for found in reply["deprecations"])),
            unresolved=[tuple(row) for row in reply["unresolved"]],
            places=reply["places"],
            proofs=reply["proofs"],
            marked=reply.get("marked", {}),
        )

    def _ask(self, modules: Sequence[str], **request: object) -> Any:
        request |= {"modules": modules, "configuration": self.configuration}
        job = Job("api.step", {}, request, {}, lambda: SECONDS, any_fork=True)
        result = self._pool.run(self._environment, self._preload or tuple(modules), job)
        if "result" not in result.facts:
            problem = f"it {result.stopped}" if result.stopped else "an import ended its process"
            raise ScoringError(f"the API check failed: {result.facts.get('error', problem)}")
        return result.facts["result"]
