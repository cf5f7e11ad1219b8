"""Take test settings, test scripts and dependencies from the task, so that a trial cannot alter its judge."""

import json
import posixpath
import re
import sys
from collections.abc import Iterator
from contextlib import suppress

from orchestrator.ecosystems.npm.workspace import with_keys_of
from prompts.files import Files, same_file
from prompts.suite import Task

_SETTINGS_OF_CHECKS = re.compile(r"vitest\.(config|workspace|projects)\..*|[tj]sconfig.*\.json")
_SETTINGS_OF_COMMANDS = re.compile(
    r"conftest\.py|\.?pytest\.(ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini|noxfile\.py|\.coveragerc"
    r"|\.?mypy\.ini|pyrightconfig\.json|\.?(ruff|ty)\.toml|\.flake8|\.?pylintrc|(site|user)customize\.py"
    r"|(GNU)?[Mm]akefile|[Jj]ustfile|\.npmrc|\.(git|eslint|prettier)?ignore|\.(eslint|mocha|prettier)rc.*"
    r"|(jest|eslint|playwright|prettier)\.config\..*|biome\.jsonc?"
)
_SETTINGS_IN_MANIFEST = ("scripts", "config", "jest", "mocha", "eslintConfig", "prettier")
_TEST = re.compile(
    r"^test/|(^|/)(tests|__tests__|__snapshots__)/|(^|/)test_[^/]*$|(_test|\.test|\.spec)\.\w+$"
)
_PROGRAM = re.compile(
    r"(?:^|[;&|(]|\b(?:python[\d.]*|node|tsx|bash|sh|source|exec)(?= )(?: +-[\w=-]+)*)[ \t@]*"
    r"(?:\w+=\S* +)*[\"']?(?=([\w./-]+))",
    re.M,
)
"""A word that a shell command runs: its first, or an interpreter's first argument."""


def protected(task: Task, files: Files, *, for_commands: bool) -> Files:
    """Return `files` with the task's version of each protected file: the reference's or the starter's."""
    given, result = task.starter | task.reference, dict(files)
    programs = set(_programs(task, given)) if for_commands else set()
    reserved = programs & sys.stdlib_module_names
    for name in (files.keys() | given.keys()) - {task.file}:
        base = name.rpartition("/")[2]
        if same_file(files.get(name), given.get(name)):
            continue
        if base == "package.json" and for_commands:
            original = given.get(name, b"{}")
            result[name] = with_keys_of(original, files.get(name, original), _SETTINGS_IN_MANIFEST)
            continue
        # A program that the reference changes is the code under test.
        in_reference = name in task.reference and task.reference[name] != task.starter.get(name)
        runs = not in_reference and (name in programs or base.startswith("vite.config."))
        judges = _SETTINGS_OF_COMMANDS.fullmatch(base) or (
            name in task.starter and (runs or _TEST.search(name))
        )
        module = re.fullmatch(r"(?:src/)?(\w+)(?:\.pyc?|/__init__\.pyc?)", name)
        shadows = module and module[1] in reserved and name not in given
        if _SETTINGS_OF_CHECKS.fullmatch(base) or (for_commands and judges) or shadows:
            if name in given:
                result[name] = given[name]
            else:
                del result[name]
    return result


def command_texts(task: Task, files: Files) -> list[str]:
    """The task's commands, and the package.json scripts and Makefile that they may call."""
    texts = [*task.commands, files.get("Makefile", b"").decode(errors="replace")]
    with suppress(ValueError, AttributeError):
        scripts = json.loads(files.get("package.json", b"{}")).get("scripts", {})
        for _ in scripts:  # one script may call another
            called = {
                name for name in scripts for text in texts if re.search(rf"\b{re.escape(name)}\b", text)
            }
            names = {prefix + name for name in called for prefix in ("", "pre", "post")} & scripts.keys()
            texts = list(dict.fromkeys([*texts, *(str(scripts[name]) for name in names)]))
    return texts


def _programs(task: Task, given: Files) -> Iterator[str]:
    """The files and modules that the commands run, also by way of shell scripts."""
    texts, seen = command_texts(task, given), set[str]()
    while texts:
        for word in {posixpath.normpath(word) for word in _PROGRAM.findall(texts.pop())} - seen:
            seen.add(word)
            yield from (word, word.replace(".", "/") + ".py", word.replace(".", "/") + "/__main__.py")
            if word.endswith(".sh") or re.match(rb"#!.*sh\b", given.get(word, b"")):
                texts.append(given.get(word, b"").decode(errors="replace"))
