"""Find the folders that a task's Python project is imported from, so that no installed copy stands in."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import distributions
from pathlib import PurePosixPath

from orchestrator.ecosystems.ecosystem import Solution
from prompts.files import Files

PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
NOT_THE_LIBRARY = {"tests", "test", "docs", "examples", "benchmarks", "scripts"}

_MISSING = b"raise ModuleNotFoundError(f'No module named {__name__!r}', name=__name__)\n"


class Project:
    def __init__(self, solution: Solution) -> None:
        self._solution, task = solution, solution.task
        self._given = task.starter | task.reference
        paths = [PurePosixPath(name) for name in sorted(self._given, key=lambda name: (len(name), name))]
        self._paths = [path for path in paths if NOT_THE_LIBRARY.isdisjoint(path.parts[:-1])]
        self._names = {
            path.parent: name
            for path in self._paths
            if path.name in PROJECT_FILES and (name := _declared_name(path, self._given[str(path)]))
        }
        self.copied = dict(self._installed_too())
        """For each of its top-level modules that is also installed, the folder that holds it."""
        usual = [PurePosixPath(), PurePosixPath("src")] if task.is_project else []
        folders = [*usual, *self.copied.values(), *self._declared_roots()]
        self.roots = list(dict.fromkeys(map(str, folders)))
        """The folders to import from before the installed packages."""

    def _declared_roots(self) -> Iterator[PurePosixPath]:
        for folder, name in self._names.items():
            yield from (folder, folder / "src")
            for path in self._paths:
                if path.match(f"{name}/__init__.py") and path.parents[1].parent == folder:
                    yield from [] if f"{path.parents[1]}/__init__.py" in self._given else [path.parents[1]]

    def _installed_too(self) -> Iterator[tuple[PurePosixPath, PurePosixPath]]:
        environment, names = self._solution.environment, set(self._names.values())
        # A project that was installed from a path may be the starter's, even if that declares no name.
        local = {line.partition("==")[0] for line in environment.packages if " # " in line}
        for name in sorted(names | local) if self._paths else ():
            installed = distributions(name=name, path=[str(environment.site_packages)])
            files = {PurePosixPath(file) for one in installed for file in one.files or ()}
            for file in sorted(file for file in files if file.suffix == ".py" and _is_top_level(file, files)):
                if name in names or file.name == "__init__.py":
                    found = [path for path in self._paths if path.parts[-len(file.parts) :] == file.parts]
                    roots = (path.parents[len(file.parts) - 1] for path in found)
                    outside = [root for root in roots if str(root / "__init__.py") not in self._given]
                    yield from ((file, root) for root in outside[:1])

    def unshadowed(self, *, for_commands: bool) -> Files:
        """Return the files without new modules that hide an installed one, with stubs for deleted ones."""
        solution, files = self._solution, dict(self._solution.files)
        installed = {line.partition("==")[0].replace("-", "_") for line in solution.environment.packages}
        reserved = {*installed, *solution.spec.modules, "_pytest"} - set(self._names.values())
        roots = {*self.roots, *["."] * for_commands}
        for name in files.keys() - self._given.keys() - {solution.task.file}:
            module = re.fullmatch(r"(?:(.*?)/)??(\w+)(?:\.pyc?|/__init__\.pyc?)", name)
            if module and module[2] in reserved and (module[1] or ".") in roots:
                del files[name]
        for file, root in self.copied.items():
            module_path = str(file).removesuffix("/__init__.py").removesuffix(".py")
            stems = {str(PurePosixPath(folder, module_path)) for folder in self.roots}
            if not any(f"{stem}.py" in files or f"{stem}/__init__.py" in files for stem in stems):
                has_modules = any(name.startswith(f"{root / module_path}/") for name in files)
                files[str(root / file)] = b"" if has_modules else _MISSING
        return files


def _is_top_level(file: PurePosixPath, files: set[PurePosixPath]) -> bool:
    return ".." not in file.parts and not any(
        folder / "__init__.py" in files for folder in file.parents if folder / "__init__.py" != file
    )


def _declared_name(path: PurePosixPath, content: bytes) -> str:
    """Return the distribution's name, spelt as a module's. Empty if the file has none."""
    text, name = content.decode("utf-8-sig", "replace"), ""
    if path.suffix == ".toml":
        with suppress(ValueError, AttributeError):
            settings = tomllib.loads(text)
            name = settings.get("project", {}).get("name") or settings.get("tool", {}).get("poetry", {}).get(
                "name"
            )
    elif found := re.search(r"""\bname\s*=\s*["']?([\w.-]+)""", text):
        name = found[1]
    return re.sub(r"[-.]", "_", str(name or "")).lower()
