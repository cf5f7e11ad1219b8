"""Check TypeScript and JavaScript against an installed npm library, with the TypeScript compiler."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from orchestrator.ecosystems.api import ApiChecker, Findings
from orchestrator.ecosystems.process import ProbeProcess
from orchestrator.sandbox.cell import Cell
from orchestrator.store.records import Deprecation, Misuse
from prompts.suite import ApiRules

PROBE = Path(__file__).with_name("probe")
CODE = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".svelte", ".vue")
FEWER_COLLECTIONS = "--min-semi-space-size=32"
"""A larger young heap saves Node about 5% of its CPU time."""

_NO_RULES = ApiRules()


class _Compiler(ProbeProcess):
    def _command(self, cell: Cell) -> list[str]:
        cell.allow(PROBE)
        return ["node", FEWER_COLLECTIONS, str(PROBE / "serve.mjs")]


class TypeScriptChecker(ApiChecker):
    """Thread-safe. One process serves all checks, and parses the library's declarations once.

    Symbols are named by the module that exports them: `zod.ZodString.email`, `svelte/store.writable`.
    """

    _process = _Compiler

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
        """`file` tells the language by its ending. Without one, the source is TypeScript, or else TSX."""
        content = source.encode(errors="replace") if isinstance(source, str) else source
        for name in [file] if file else ["example.ts", "example.tsx"]:
            files, judged = {**(local or {}), name: content}, [name, *also]
            changed = {one: (lines or {}).get(one) for one in judged}
            findings = self.check_changes(files, {}, changed, judged, modules, rules)
            if not findings.unparsable:
                break
        return findings

    def check_changes(
        self,
        files: Mapping[str, bytes],
        starter: Mapping[str, bytes],
        changed: Mapping[str, Collection[int] | None],
        start: Sequence[str],
        modules: Sequence[str],
        rules: ApiRules,
    ) -> Findings:
        """Check the `changed` files that are in `start` or are imported from there, directly or not.

        Only a file's changed lines can meet a requirement. None stands for all of its lines.
        """
        changed = {name: lines for name, lines in changed.items() if name.endswith(CODE)}
        reply = self._ask(
            modules,
            job="check",
            files=_texts(files),
            before=_texts({name: starter[name] for name in changed if name in starter}),
            changed={name: None if lines is None else sorted(lines) for name, lines in changed.items()},
            start=[name for name in start if name.endswith(CODE) and name in files],
            require=[[rule] if isinstance(rule, str) else rule for rule in rules.require],
            forbid=rules.forbid,
        )
        if "unparsable" in reply:
            return Findings(unparsable=reply["unparsable"])
        return Findings(
            misuses=tuple(dict.fromkeys(Misuse(**found) for found in reply["misuses"])),
            used=tuple(reply["used"]),
            missing=tuple(reply["missing"]),
            deprecations=tuple(dict.fromkeys(Deprecation(**found) for found in reply["deprecations"])),
        )


def _texts(files: Mapping[str, bytes]) -> dict[str, str]:
    read = (*CODE, "tsconfig.json", "jsconfig.json")
    return {name: files[name].decode("utf-8-sig", errors="replace") for name in files if name.endswith(read)}
