"""Run a task's file as a program, for the `import` and `run` metrics."""

import json
import re
from dataclasses import replace

from orchestrator.ecosystems.ecosystem import Execution, Solution
from orchestrator.ecosystems.npm.vitest import config_file, run_vitest, test_files
from orchestrator.ecosystems.npm.workspace import run_in_workspace
from orchestrator.sandbox.forkserver import JobResult

_NOT_BUILT = 97
# esbuild joins the trial's own files into one ES module, and Node loads the packages itself.
_BUILD_AND_RUN = f"""
esbuild=$1 script=$2 banner=$3
"$esbuild" "./$script" --bundle --packages=external --platform=node --format=esm --jsx=automatic \\
  --target=node20 --sourcemap=inline --log-level=error --banner:js="$banner" --outfile="./$script.mjs" \\
  || exit {_NOT_BUILT}
exec node --enable-source-maps "./$script.mjs"
"""
_COMMON_JS = (
    'import { createRequire as __createRequire } from "node:module"; '
    "Object.assign(globalThis, { require: __createRequire(import.meta.url), module: { exports: {} }, "
    "__filename: process.argv[1], __dirname: import.meta.dirname }); require.main = globalThis.module;"
)
_ONLY_A_BUNDLER_LOADS = re.compile(
    r"No loader is configured|ERR_UNKNOWN_FILE_EXTENSION|ERR_UNSUPPORTED_DIR_IMPORT|is a CommonJS module"
    r"|ERR_IMPORT_A\w+_MISSING|ERR_MODULE_NOT_FOUND\]: Cannot find module"
)
_IMPORT_ERROR = re.compile(
    r"MODULE_NOT_FOUND|ERR_PACKAGE_PATH_NOT_EXPORTED|does not provide an export named|is not exported under"
    r"|Cannot find (module|package)|Failed to (resolve import|load url)|Missing \".*\" specifier"
)
_LOADER = "__run__.test.mjs"


def run_program(solution: Solution, execution: Execution) -> JobResult:
    """Under Node. If that fails, and the checks' plug-ins or a bundler may be needed, then in vitest."""
    is_component = solution.script.endswith((".svelte", ".vue"))
    if is_component and config_file(solution.task.checks):
        return (execution.checked and execution.checked().ran_script) or _in_vitest(solution, execution)
    # The program itself starts sooner than its wrapper in node_modules/.bin.
    packages = solution.environment.site_packages
    native = next(
        (f"node_modules/{p.relative_to(packages)}" for p in packages.glob("@esbuild/*/bin/esbuild")), None
    )
    line = ["sh", "-c", _BUILD_AND_RUN, "sh", native or "esbuild", solution.script, _COMMON_JS]
    outcome, _ = run_in_workspace(solution, solution.files, execution, line)
    if not outcome.code:
        return outcome
    if config_file(solution.task.checks) or _ONLY_A_BUNDLER_LOADS.search(outcome.output):
        return _in_vitest(solution, execution)
    if outcome.code == _NOT_BUILT:
        exception = {
            "type": "BuildError",
            "message": outcome.output.strip().partition("\n")[0].partition("] ")[2],
        }
        return JobResult(1, facts={"unusable": outcome.output, "exception": exception})
    if _IMPORT_ERROR.search(outcome.output):
        return replace(
            outcome, output="", facts={**outcome.facts, "import_error": True, "failure": outcome.output}
        )
    return outcome


def _in_vitest(solution: Solution, execution: Execution) -> JobResult:
    checks = solution.task.checks
    settings = {name: checks[name] for name in checks.keys() - set(test_files(checks))}
    script = json.dumps(f"./{solution.script}")
    loader = f'import {{ test }} from "vitest"; test("run", () => import({script}), 0);'
    outcome, report = run_vitest(solution, settings | {_LOADER: loader.encode()}, execution)
    if report is None:
        return replace(outcome, code=outcome.code or 1)
    if report.startup or not report.files:
        return JobResult(1, facts={"unusable": outcome.output, "checks_suspected": True})
    thrown = [*(error for file in report.files for error in (*file.errors, *file.failures)), *report.errors]
    errors = [
        error
        for error in thrown
        if not re.search(r'exit unexpectedly called with "(0|undefined)"', error.message)
    ]
    if not errors:
        return JobResult(0, report.printed, observed=outcome.observed)
    failure = f"{errors[0].name}: {errors[0].message}"
    unloadable = errors[0].compiling or bool(_IMPORT_ERROR.search(failure))
    exception = {"type": errors[0].name, "message": errors[0].message}
    facts = {"failure": failure, "import_error": unloadable, "exception": exception}
    return JobResult(1, report.printed, facts, observed=outcome.observed)
