"""npm environments: resolved to a lock once, installed once for each lock, and cached."""

import json
import os
import shutil
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock

from contexts.library import Library
from orchestrator.cache import cache_folder, json_digest, mark_used, write_atomically
from orchestrator.ecosystems.npm import lock as npm_lock
from orchestrator.ecosystems.npm.local_project import pack, package_name
from orchestrator.ecosystems.npm.members import members
from orchestrator.ecosystems.npm.node import find_node, npm_error
from orchestrator.ecosystems.workspaces import needed_members
from orchestrator.errors import BadInput
from orchestrator.sandbox.cell import Cell, Limits
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.temporary import TemporaryFolder, remove_folder
from prompts.suite import LibrarySpec

PROBE = Path(__file__).with_name("probe")
FEWER_COLLECTIONS = "--min-semi-space-size=32"
"""A larger young heap saves Node about 5% of its CPU time."""

_COMPILER_API = {"typescript-api": "npm:typescript@<7"}
_STORE = ".store/node_modules"
_EVERY_GROUP = ("--include=dev", "--include=optional", "--include=peer", "--install-strategy=hoisted")
_SCRIPT_SECONDS = 900


@dataclass(frozen=True)
class NpmEnvironment:
    runtime: str
    """Node's major version, as in `node20`."""
    packages: tuple[str, ...]
    """The lock, in the lines of `npm_lock`."""

    @cached_property
    def root(self) -> Path:
        return cache_folder() / "npm" / self.digest[:16]

    @property
    def interpreter(self) -> Path:
        return find_node().program

    @property
    def site_packages(self) -> Path:
        return self.root / "node_modules"

    @cached_property
    def digest(self) -> str:
        installed = [line for line in self.packages if not line.startswith(npm_lock.PACKED)]
        return json_digest([self.runtime, installed])

    def version(self, name: str) -> str | None:
        lines = [line for line in self.packages if line.startswith(f"node_modules/{name} ")]
        return next((entry.get("version") for entry in npm_lock.lock_entries(lines).values()), None)

    def library(self, spec: LibrarySpec) -> Library:
        version = self.version(spec.name)
        if version is None:
            raise BadInput(
                f'the requirements of "{spec.name}" do not install it. Add it to them in suite.yaml.'
            )
        return Library(spec.name, version, spec.modules, self.interpreter, self.site_packages, "npm")

    def install_in(self, cell: Cell) -> None:
        """Give the workspace a `node_modules` of links to the read-only packages.

        The folder itself is writable, because build tools keep their caches in it.
        """
        folder = cell.workspace / "node_modules"
        remove_folder(folder)
        folder.unlink(missing_ok=True)
        cell.mount(self.site_packages, folder / _STORE)
        for name in (path.name for path in self.site_packages.iterdir()):
            if name == ".bin" or not name.startswith("."):
                (folder / name).symlink_to(f"{_STORE}/{name}")
        find_node().install_in(cell)
        cell.put_on_path(folder / ".bin")

    @property
    def probe(self) -> Path:
        return PROBE

    def server_command(self, cell: Cell, probe: Path, preload: Sequence[str]) -> list[str]:
        return ["node", FEWER_COLLECTIONS, str(probe / "serve.mjs")]


def build_npm_environment(
    requirements: Sequence[str], *, as_of: date | None = None, starter: Mapping[str, bytes] | None = None
) -> NpmEnvironment:
    """A requirement may be the absolute path of a project. `starter` may bring a package.json and a lock."""
    node, starter = find_node(), starter or {}
    siblings = needed_members(requirements, members)
    requirements = list(dict.fromkeys([*requirements, *siblings.values()]))
    tarballs = {entry: pack(Path(entry)) for entry in requirements if entry.startswith("/")}
    wanted = dict(npm_lock.parse_requirement(entry) for entry in requirements if entry not in tarballs)
    wanted |= {package_name(entry): f"file:../{npm_lock.PACKED}{file}" for entry, file in tarballs.items()}
    manifest = npm_lock.manifest_for(wanted, _tools(node.major), starter)
    locks = {name: starter[name] for name in npm_lock.LOCK_FILES if name in starter}
    runtime = f"node{node.major}"
    key = json_digest(
        [runtime, manifest, tarballs, {name: lock.hex() for name, lock in locks.items()}, str(as_of)]
    )
    resolved = cache_folder() / "npm" / "locks" / f"{key[:16]}.txt"
    resolved.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(resolved.with_suffix(".lock")):
        if not resolved.exists():
            names = ", ".join(requirements[:4]) + (", ..." if len(requirements) > 4 else "")
            print(f"Building an environment for {names}", file=sys.stderr)
            packed = {file: entry for entry, file in tarballs.items()}
            lines = _resolve(manifest, locks, as_of, packed)
            if int((NpmEnvironment(runtime, tuple(lines)).version("typescript") or "0").split(".")[0]) >= 7:
                manifest["dependencies"] = {**manifest.get("dependencies", {}), **_COMPILER_API}
                lines = _resolve(manifest, locks, as_of, packed)
            _check_engines(lines)
            write_atomically(resolved, "\n".join(lines).encode())
    environment = NpmEnvironment(runtime, tuple(resolved.read_text("utf-8").splitlines()))
    _install(environment)
    return environment


def rebuild_npm_environment(runtime: str, packages: Sequence[str]) -> NpmEnvironment:
    if runtime != f"node{find_node().major}":
        raise BadInput(
            f"the run was made with Node {runtime.removeprefix('node')}, and this is Node "
            f"{find_node().version}. Put that version on PATH, or start a new run."
        )
    environment = NpmEnvironment(runtime, tuple(packages))
    _install(environment)
    return environment


def _tools(node: int) -> dict[str, str]:
    # vitest 5 does not run on Node 20, and TypeScript 7 has no compiler API in JavaScript.
    return {"vitest": "<5", "typescript": "<7", "esbuild": "*", "@types/node": f"<={node}"}


def _resolve(
    manifest: Mapping[str, Any], locks: Mapping[str, bytes], as_of: date | None, packed: Mapping[str, str]
) -> list[str]:
    # Beside the environments, so that a tarball has the same relative path from both.
    with TemporaryFolder(cache_folder() / "npm", ".resolving-") as folder:
        (folder / "package.json").write_text(json.dumps(manifest))
        for name, content in locks.items():
            (folder / name.replace("npm-shrinkwrap", "package-lock")).write_bytes(
                npm_lock.without_registry(content)
            )
        options = ["--package-lock-only", "--package-lock", "--lockfile-version=3"]
        options += ["--omit-lockfile-registry-resolved", *_options(manifest)]
        options += [f"--before={as_of}T23:59:59Z"] if as_of else []
        find_node().run_npm(folder, "install", *options)
        return npm_lock.lock_lines(manifest, folder, packed)


def _check_engines(lines: Sequence[str]) -> None:
    """Refuse a listed package that says that it does not run on this Node."""
    entries, node = npm_lock.lock_entries(lines), find_node()
    listed = {
        name: entries.get(f"node_modules/{name}", {})
        for group in npm_lock.GROUPS
        for name in entries["."].get(group, ())
    }
    ranges = {
        name: one["engines"].get("node")
        for name, one in listed.items()
        if isinstance(one.get("engines"), dict)
    }
    if os.environ.get("npm_config_engine_strict") != "false" and (unmet := node.unmet(ranges)):  # noqa: SIM112
        named = "; ".join(f"{name} {listed[name]['version']} needs Node {ranges[name]}" for name in unmet)
        raise BadInput(
            f"{named}, and this is Node {node.version}. Put a newer Node on PATH, or name an older release "
            "in the requirements. To try it all the same, set npm_config_engine_strict=false."
        )


def _options(manifest: Mapping[str, Any]) -> list[str]:
    """These override the user's own settings, which would change what is installed."""
    return [*_EVERY_GROUP, f"--legacy-peer-deps={json.dumps('legacyPeerDeps' in manifest)}"]


def _install(environment: NpmEnvironment) -> None:
    root = environment.root
    if (root / "built").exists():
        mark_used(root)
        return
    root.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(root.with_suffix(".lock")):
        if (root / "built").exists():
            return
        entries = npm_lock.lock_entries(environment.packages)
        for path in (path for path in entries if path.startswith(npm_lock.PACKED)):
            if not (root.parent / path).exists() and npm_lock.PACKED + pack(Path(entries[path])) != path:
                raise BadInput(f"{entries[path]} has changed since the run was made. Start a new run.")
        remove_folder(root)
        root.mkdir()
        npm_lock.write_project(root, environment.packages)
        print(f"Installing {len(entries) - 1} npm packages", file=sys.stderr)
        # No --prefer-offline: npm's cache may not know a release that the lock has just picked.
        find_node().run_npm(root, "ci", *_options(entries["."]))
        scripted = {
            path.rpartition("node_modules/")[2]
            for path, entry in entries.items()
            if (root / path).is_dir() and path.startswith("node_modules/") and entry.get("hasInstallScript")
        }
        # esbuild works without its script, so most environments can be built where there is no sandbox.
        if scripted := scripted - {"esbuild"}:
            print(f"Running the install scripts of {', '.join(sorted(scripted))}", file=sys.stderr)
            _run_install_scripts(root, sorted(scripted))
        (root / "built").touch()


def _run_install_scripts(root: Path, packages: Sequence[str]) -> None:
    """In the sandbox, where they see the environment and nothing else, and have no network."""
    sandbox, node = Sandbox.detect(), find_node()
    if sandbox.problem:
        raise BadInput(
            f"the install scripts of {', '.join(packages)} need a sandbox, and {sandbox.problem}\n"
            "To run them without one, set ORCHESTRATE_SANDBOX=none."
        )
    with sandbox.cell(limits=Limits(disk=20 * 2**30)) as cell:
        shutil.copy(root / "package.json", cell.workspace)
        shutil.move(root / "node_modules", cell.workspace)
        node.install_in(cell)
        headers = {"npm_config_nodedir": str(node.program.parents[1])}
        done = cell.run(["npm", "rebuild", "--loglevel=error", *packages], headers, timeout=_SCRIPT_SECONDS)
        if done.code != 0:
            said = cell.breach or npm_error(done.stderr.decode(errors="replace")) or "it took too long"
            raise BadInput(
                f"an install script failed: {said}\nInstall scripts have no network. "
                "Remove the package, or use a version that comes with its binaries."
            )
        if (cell.workspace / "node_modules").is_symlink():
            raise BadInput(f"an install script of {', '.join(packages)} replaced node_modules by a link.")
        shutil.move(cell.workspace / "node_modules", root)
