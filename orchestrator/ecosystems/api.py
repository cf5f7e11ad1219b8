"""Send Python code to the static API check, and return its findings as typed records."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.util import decode_source
from typing import Any, Literal, Self

from orchestrator.ecosystems.process import ProbeProcess
from orchestrator.errors import ScoringError
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.sandbox.environment import Environment
from orchestrator.store.records import Deprecation, Misuse
from prompts.suite import ApiRules

_NO_RULES = ApiRules()


@dataclass(frozen=True)
class Findings:
    misuses: tuple[Misuse, ...] = ()
    used: tuple[str, ...] = ()
    """The library's symbols that the script uses."""
    missing: tuple[str, ...] = ()
    """Required symbols that it does not use. Alternatives are joined by ` or `."""
    unparsable: str | None = None
    deprecations: tuple[Deprecation, ...] = ()
    places: Sequence[Mapping[str, object]] = ()
    """The parts of the script's files that `proofs` refers to by number."""
    proofs: Mapping[str, Sequence[Sequence[int]]] = field(default_factory=dict)
    """For each required symbol that it names: it is really used if all places of one list are executed."""


@dataclass(frozen=True)
class Symbol:
    name: str
    """The shortest public dotted name."""
    kind: Literal["class", "function", "method", "property", "value"]
    signature: str
    """Parameter names and defaults, without annotations. Empty for what cannot be called."""
    aliases: tuple[str, ...] = ()
    """The other public names of the same object."""


class ApiChecker:
    """Thread-safe. `preload` is imported once, and each script is checked in a fork made after that."""

    _process = ProbeProcess

    def __init__(
        self, environment: Environment, sandbox: Sandbox, preload: Sequence[str] = (), timeout: float = 180
    ) -> None:
        self._environment, self._sandbox = environment, sandbox
        self._preload, self._timeout = tuple(preload), timeout
        self._lock = threading.Lock()
        self._probes: dict[tuple[str, ...], ProbeProcess] = {}
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Calls under way in other threads raise ScoringError."""
        with self._lock:
            self._closed = True
        for probe in self._probes.values():
            probe.close()

    def check(
        self,
        source: bytes | str,
        *,
        file: str = "",
        rules: ApiRules = _NO_RULES,
        modules: Sequence[str] = (),
        local: Mapping[str, bytes] | None = None,
        checks: Mapping[str, bytes] | None = None,
        also: Sequence[str] = (),
        lines: Mapping[str, Sequence[int]] | None = None,
    ) -> Findings:
        """Other installed packages are checked as well as `modules`. `checks` are the task's.

        The `local` files named in `also` are checked even if nothing imports them. In a file that is in
        `lines`, only the uses on those lines count.
        """
        try:
            text = _text(source)
        except (SyntaxError, ValueError, LookupError) as error:
            return Findings(unparsable=f"cannot be decoded: {error}")
        reply = self._ask(
            modules,
            job="check",
            read=[file, *also],
            lines=lines or {},
            files={**_local_sources(local or {}), file: text},
            require=[[rule] if isinstance(rule, str) else rule for rule in rules.require],
            forbid=rules.forbid,
            checks="\n".join(_local_sources(checks or {}).values()),
        )
        if "unparsable" in reply:
            return Findings(unparsable=reply["unparsable"])
        return Findings(
            misuses=tuple(Misuse(**misuse) for misuse in reply["misuses"]),
            used=tuple(reply["used"]),
            missing=tuple(reply["missing"]),
            deprecations=tuple(dict.fromkeys(Deprecation(**found) for found in reply["deprecations"])),
            places=reply["places"],
            proofs=reply["proofs"],
        )

    def public_api(self, modules: Sequence[str]) -> list[Symbol]:
        """Each public object once, sorted by name."""
        rows = self._ask(modules, job="surface")
        return [Symbol(name, kind, signature, tuple(aliases)) for name, kind, signature, aliases in rows]

    def overrides(self, source: str, modules: Sequence[str]) -> list[tuple[int, str, str, str]]:
        """Methods that cannot be called as their base's: the line, the base's name, and both's parameters."""
        return [tuple(row) for row in self._ask(modules, job="overrides", source=source)]

    def _ask(self, modules: Sequence[str], **request: object) -> Any:
        key = tuple(modules)
        with self._lock:
            if self._closed:
                raise ScoringError("the API check was stopped")
            if key not in self._probes:
                preload = (*key, *self._preload)
                self._probes[key] = self._process(self._environment, self._sandbox, preload, self._timeout)
        return self._probes[key].ask({**request, "modules": key})


def _text(source: bytes | str) -> str:
    return source.removeprefix("\ufeff") if isinstance(source, str) else decode_source(source)


def _local_sources(files: Mapping[str, bytes]) -> dict[str, str]:
    sources = {}
    for path in (path for path in files if path.endswith(".py")):
        try:
            sources[path] = _text(files[path])
        except (SyntaxError, ValueError, LookupError):
            sources[path] = ""
    return sources
