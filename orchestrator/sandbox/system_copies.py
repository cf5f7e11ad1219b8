"""Find the copies of the library under test that other programs carry, so that the sandbox can hide them."""

import hashlib
import json
import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from orchestrator.cache import cache_folder, write_atomically
from orchestrator.sandbox.isolation import SYSTEM

_HOLDS_NODE_PACKAGES = ("node_modules", "nodejs")


def system_copies(modules: Collection[str]) -> list[Path]:
    """Search the system's folders. That takes seconds, so it is redone only after they have changed."""
    tops = [Path(path) for path in SYSTEM if Path(path).name.startswith(("lib", "share"))]
    folders = sorted(
        entry.path
        for top in tops
        if top.is_dir() and not top.is_symlink()
        for entry in os.scandir(top)
        # The standard library is no copy, and what is installed beside it is hidden anyway.
        if entry.is_dir(follow_symlinks=False) and not entry.name.startswith("python")
    )
    scopes = [str(scope) for top in tops for scope in top.glob("node_modules/@*")]
    state = [(folder, Path(folder).stat().st_mtime) for folder in (*folders, *scopes)]
    stored = cache_folder() / "system" / f"{hashlib.sha256(repr(state).encode()).hexdigest()[:16]}.json"
    if not stored.exists():
        write_atomically(
            stored, json.dumps([one for folder in folders for one in _packages(folder)]).encode()
        )
    return _named(json.loads(stored.read_bytes()), modules)


def copies_beside(program: Path, modules: Collection[str]) -> tuple[list[Path], list[Path]]:
    """Search the `node_modules` that a program lies in. Returns the copies to hide, and those it runs on."""
    real = program.resolve()
    tops = [parent for parent in real.parents if parent.name == "node_modules"]
    copies = _named(_packages(str(tops[-1])), modules) if tops and modules else []
    needed = _with_dependencies(real) if copies else set()
    return [copy for copy in copies if copy not in needed], [copy for copy in copies if copy in needed]


def _named(packages: Iterable[tuple[str, str]], modules: Collection[str]) -> list[Path]:
    names = {*modules, *(module.partition(".")[0] for module in modules)}
    names |= {f"@types/{module.removeprefix('@').replace('/', '__')}" for module in modules}
    found = [Path(path) for name, path in packages if name in names]
    return [path for path in found if not any(other in path.parents for other in found)]


@cache
def _packages(top: str) -> list[tuple[str, str]]:
    """List the name and folder of each Python or npm package below a folder."""
    found = []
    for folder, _, files in os.walk(top):
        *above, name = folder.split("/")
        scope = f"{above.pop()}/" if above[-1].startswith("@") else ""
        if "__init__.py" in files or ("package.json" in files and above[-1] in _HOLDS_NODE_PACKAGES):
            found.append((scope + name, folder))
    return found


@cache
def _with_dependencies(program: Path) -> set[Path]:
    """Return the npm package of a program and all that it depends on, as Node resolves them."""
    packages = [parent for parent in program.parents if (parent / "package.json").is_file()]
    packages = [package for package in packages if "node_modules" in package.parts]
    for package in packages:
        with suppress(OSError, ValueError, AttributeError, TypeError):
            manifest = json.loads((package / "package.json").read_bytes())
            for group in ("dependencies", "optionalDependencies", "peerDependencies"):
                for name in manifest.get(group, ()):
                    places = (folder / "node_modules" / name for folder in (package, *package.parents))
                    nearest = next((place.resolve() for place in places if place.is_dir()), package)
                    packages += [] if nearest in packages else [nearest]
    return set(packages)
