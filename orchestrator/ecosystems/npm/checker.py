"""Check TypeScript and JavaScript against an installed npm library, with the TypeScript compiler."""

from collections.abc import Collection, Mapping, Sequence

from contexts.corpus.examples.javascript import SUFFIXES
from orchestrator.ecosystems.api import NO_RULES, ApiChecker, Findings
from prompts.suite import ApiRules


class TypeScriptChecker(ApiChecker):
    """Each of its processes parses the library's declarations once.

    Symbols are named by the module that exports them: `zod.ZodString.email`, `svelte/store.writable`.
    """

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
        changed = {name: lines for name, lines in changed.items() if name.endswith(SUFFIXES)}
        return self._findings(
            modules,
            rules,
            files=_texts(files),
            before=_texts({name: starter[name] for name in changed if name in starter}),
            changed={name: None if lines is None else sorted(lines) for name, lines in changed.items()},
            start=[name for name in start if name.endswith(SUFFIXES) and name in files],
            script=start[0] if start else "",
        )


def _texts(files: Mapping[str, bytes]) -> dict[str, str]:
    read = (*SUFFIXES, "tsconfig.json", "jsconfig.json")
    return {name: files[name].decode("utf-8-sig", errors="replace") for name in files if name.endswith(read)}
