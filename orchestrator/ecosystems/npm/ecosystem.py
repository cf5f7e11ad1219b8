"""The `npm` ecosystem: npm installs, vitest checks, and the TypeScript compiler checks the use of the API."""

import json
import re
import tempfile
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

from contexts.corpus.reference.declarations import manifest
from contexts.library import Library
from orchestrator.ecosystems.api import ApiChecker, Findings
from orchestrator.ecosystems.ecosystem import Solution
from orchestrator.ecosystems.npm import names, vitest, workspace
from orchestrator.ecosystems.npm.checker import TypeScriptChecker
from orchestrator.ecosystems.npm.container import container
from orchestrator.ecosystems.npm.environment import (
    NpmEnvironment,
    build_npm_environment,
    rebuild_npm_environment,
)
from orchestrator.ecosystems.npm.junk import junk
from orchestrator.ecosystems.npm.local_project import package_name
from orchestrator.ecosystems.npm.lock import LOCK_FILES
from orchestrator.ecosystems.npm.members import PNPM_LOCK, members
from orchestrator.ecosystems.npm.mutations import mutations
from orchestrator.ecosystems.npm.node import find_node
from orchestrator.ecosystems.npm.outline import outline
from orchestrator.ecosystems.npm.program import run_program
from orchestrator.ecosystems.npm.removal import without_feature
from orchestrator.sandbox.environment import Environment
from orchestrator.sandbox.pool import ServerPool
from prompts.files import Files
from prompts.suite import LibrarySpec

_BUILD_OUTPUT = re.compile(r"(dist|build|out|coverage|\.[\w-]+)/")
_SCRIPTS = ("ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs")
_LANGUAGES: dict[str, tuple[str, ...]] = {
    f".{ending}": (*_SCRIPTS, "typescript", "javascript") for ending in _SCRIPTS
}
_LANGUAGES |= {".svelte": ("svelte", "html"), ".vue": ("vue", "html")}


class Npm:
    name = registry = "npm"
    languages: Mapping[str, Collection[str]] = _LANGUAGES
    project_files: Collection[str] = ("package.json",)
    dependency_files: Collection[str] = ("package.json", *LOCK_FILES, PNPM_LOCK)
    solution_file = "solution.ts"
    can_be_disguised = False
    recorded_cases = Path(__file__).parent / "probe" / "recorded.mjs"
    placeholder = b""

    rebuild = staticmethod(rebuild_npm_environment)
    claims = staticmethod(names.claims)
    install_in = staticmethod(workspace.install_in)
    run = staticmethod(run_program)
    run_checks = staticmethod(vitest.run_checks)
    run_example = None
    mutations = staticmethod(mutations)
    without_feature = staticmethod(without_feature)
    members = staticmethod(members)
    container = staticmethod(container)
    junk = staticmethod(junk)
    outline = staticmethod(outline)

    def install(
        self, requirement: str, as_of: date | None, beside: Sequence[str]
    ) -> tuple[Environment, Library]:
        name = package_name(requirement)
        environment = build_npm_environment([requirement, *beside], as_of=as_of)
        return environment, environment.library(LibrarySpec(name=name, requirements=(), modules=(name,)))

    def newest(self, name: str, runtime: str | None) -> str:
        with tempfile.TemporaryDirectory() as scratch:
            answer = find_node().run_npm(Path(scratch), "view", "--json", "--prefer-online", name, "version")
        return f"@{json.loads(answer)}"

    def pin(self, requirement: str, version: str) -> str:
        return f"{package_name(requirement)}@{version}"

    def source_release(self, library: Library) -> Path | None:
        return None

    def project_urls(self, library: Library) -> list[tuple[str, str]]:
        return [("home", str(manifest(library.site_packages / library.name).get("homepage", "")))]

    def environment(self, spec: LibrarySpec, as_of: date | None, starter: Files) -> Environment:
        return build_npm_environment(spec.requirements, as_of=as_of, starter=starter)

    def recorded(self, runtime: str, packages: Sequence[str]) -> Environment | None:
        return NpmEnvironment(runtime, tuple(packages)) if runtime.startswith("node") else None

    def is_archive(self, path: Path) -> bool:
        return path.suffix == ".tgz"

    def checker(self, environment: Environment, pool: ServerPool, preload: Sequence[str]) -> ApiChecker:
        return TypeScriptChecker(environment, pool, preload)

    def check_api(self, solution: Solution, pool: ServerPool) -> Findings:
        task, script, changed = solution.task, solution.script, solution.changed_lines
        # The assistant's tests are not its solution, and a build's output repeats the starter's code.
        built = {name for name in changed if _BUILD_OUTPUT.match(name) and name not in task.starter}
        left_out = {*vitest.test_files(solution.files), *built} - {script, *task.reference}
        lines = {name: changed[name] for name in changed if name not in left_out}
        # Beside a task's one `file`, a new file counts only if it is imported.
        start = [name for name in lines if not script or name == script or name in task.starter]
        found = TypeScriptChecker(solution.environment, pool).check_changes(
            solution.files, task.starter, lines, [script, *start], solution.spec.modules, task.api
        )
        # The compiler saw the installed copy of the task's own packages, which lacks what the trial added.
        own = tuple(f"{name}{end}" for name in workspace.own_packages(solution) for end in "./")
        misuses = (one for one in found.misuses if one.kind == "forbidden" or not one.symbol.startswith(own))
        return replace(found, misuses=tuple(misuses))

    def unshadowed(self, solution: Solution, *, for_commands: bool) -> Files:
        return solution.files  # a file cannot take a package's name
