"""Check Python code against the installed library, with the static checker in `probe/api/`."""

import ast
import re
from collections.abc import Collection, Mapping, Sequence
from importlib.util import decode_source
from pathlib import PurePosixPath

from contexts.corpus.examples.names import parse_python
from orchestrator.ecosystems.api import NO_RULES, ApiChecker, Findings
from orchestrator.ecosystems.ecosystem import Solution
from orchestrator.ecosystems.python.project import Project
from prompts.files import Files
from prompts.suite import ApiRules


class PythonChecker(ApiChecker):
    def check(
        self,
        source: bytes | str,
        *,
        file: str = "",
        rules: ApiRules = NO_RULES,
        modules: Sequence[str] = (),
        local: Mapping[str, bytes] | None = None,
        checks: Mapping[str, bytes] | None = None,
        also: Sequence[str] = (),
        lines: Mapping[str, Sequence[int]] | None = None,
        roots: Sequence[str] = (),
    ) -> Findings:
        """Other installed packages are checked too. `checks` are the task's, and `roots` its project's."""
        try:
            text = _text(source)
        except (SyntaxError, ValueError, LookupError) as error:
            return Findings(unparsable=f"cannot be decoded: {error}")
        return self._findings(
            modules,
            rules,
            read=[file, *also],
            lines=lines or {},
            files={**_local_sources(local or {}), file: text},
            checks="\n".join(_local_sources(checks or {}).values()),
            roots=roots,
        )

    def check_solution(self, solution: Solution) -> Findings:
        task, files, script = solution.task, solution.files, solution.script
        changed = {name: lines for name, lines in solution.changed_lines.items() if name.endswith(".py")}
        # Beside a task's one `file`, a new file counts only if it is imported.
        others = [name for name in changed if name != script and (not script or name in task.starter)]
        judged = [script, *others] if script.endswith(".py") or (script and not task.starter) else others
        lines = {
            name: _lines_that_count(task.starter[name], files[name], changed[name]) if name in changed else []
            for name in task.starter
            if name.endswith(".py")
        }
        first, *rest = judged or [""]
        return self.check(
            files.get(first, b""),
            file=first,
            rules=task.api,
            modules=solution.spec.modules,
            local=_near_the_changes(files, changed) if task.is_project else files,
            checks=task.checks,
            also=rest,
            lines=lines,
            roots=Project(solution).roots,
        )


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


def _near_the_changes(files: Files, changed: Collection[str]) -> Files:
    """The changed files and the modules that they name. The rest are emptied, for speed."""
    words = {word.decode() for name in changed for word in re.findall(rb"\w+", files[name])}
    return {
        name: content
        if name in changed or PurePosixPath(name.removesuffix("/__init__.py")).stem in words
        else b""
        for name, content in files.items()
    }


def _lines_that_count(before: bytes, after: bytes, changed: set[int]) -> list[int]:
    """Only these meet a requirement: changed lines, uses of a changed import, and calls around them."""

    def nodes(content: bytes) -> list[ast.AST]:
        return list(ast.walk(parse_python(content.decode("utf-8-sig", errors="replace")) or ast.Pass()))

    def imports(found: list[ast.AST]) -> set[tuple[str, str, str | None]]:
        return {
            (alias.asname or alias.name.partition(".")[0], alias.name, getattr(node, "module", None))
            for node in found
            if isinstance(node, ast.Import | ast.ImportFrom)
            for alias in node.names
        }

    new = nodes(after)
    rebound = {name for name, _, _ in imports(new) - imports(nodes(before))}
    lines = changed | {node.lineno for node in new if isinstance(node, ast.Name) and node.id in rebound}
    for node in new:
        if isinstance(node, ast.Call):
            span = range(node.lineno, (node.end_lineno or node.lineno) + 1)
            lines |= set() if lines.isdisjoint(span) else {node.func.end_lineno or node.lineno}
    return sorted(lines)
