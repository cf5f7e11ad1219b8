"""Read and pack the user's own npm package, so that it can be installed as the library under test."""

import gzip
import hashlib
import io
import json
import os
import tarfile
from pathlib import Path
from typing import Any

from orchestrator.cache import cache_folder, write_atomically
from orchestrator.ecosystems.npm import lock as npm_lock
from orchestrator.ecosystems.npm.members import as_published
from orchestrator.ecosystems.npm.node import find_node, npm_error
from orchestrator.errors import BadInput
from orchestrator.sandbox.confinement import Sandbox


def package_name(requirement: str) -> str:
    """The name that a requirement installs, also where it is the path of a project or of a tarball."""
    if not requirement.startswith("/"):
        return npm_lock.parse_requirement(requirement)[0]
    manifest = _manifest(Path(requirement))
    if not isinstance(name := manifest.get("name"), str):
        fix = "Name the folder of one of its workspaces" if "workspaces" in manifest else "Add one"
        raise BadInput(f'{requirement}/package.json has no "name". {fix}.')
    return name


def pack(project: Path) -> str:
    """Store what `npm publish` would send of a local project, and return the tarball's name."""
    name = package_name(str(project))
    if project.is_file():
        content = project.read_bytes()
    else:
        # In the sandbox, because some versions of npm run `prepare` despite --ignore-scripts.
        with Sandbox.detect().cell() as cell:
            find_node().install_in(cell)
            cell.allow(project.resolve())
            line = ["npm", "pack", "--ignore-scripts", "--loglevel=error", str(project.resolve())]
            done = cell.run(line, timeout=600)
            if done.code != 0:
                raise BadInput(f"cannot pack {project}: {npm_error(done.stderr.decode(errors='replace'))}")
            content = next(cell.workspace.glob("*.tgz")).read_bytes()
        if (published := as_published(own := _manifest(project), project)) != own:
            content = _with_manifest(content, json.dumps(published, indent=2).encode())
    file = cache_folder() / "npm" / npm_lock.PACKED / f"{hashlib.sha256(content).hexdigest()[:16]}.tgz"
    write_atomically(file, content)
    with tarfile.open(file) as tarball:
        held = {path.partition("/")[2] for path in tarball.getnames()}
    manifest = _manifest(file)
    entries = [os.path.normpath(path) for path in _paths([manifest.get("exports") or manifest.get("main")])]
    found = [path for path in entries if held & {path, f"{path}.js", f"{path}/index.js"}]
    if entries and not found:
        raise BadInput(f"{name} is not built: {project} has no {entries[0]}. Run its build, then try again.")
    return file.name


def _with_manifest(tarball: bytes, manifest: bytes) -> bytes:
    """Return the tarball with another package.json. The same input gives the same bytes."""
    changed = io.BytesIO()
    with tarfile.open(fileobj=io.BytesIO(tarball)) as old, tarfile.open(fileobj=changed, mode="w") as new:
        for entry in old:
            if entry.name == "package/package.json":
                entry.size = len(manifest)
                new.addfile(entry, io.BytesIO(manifest))
            else:
                new.addfile(entry, old.extractfile(entry))
    return gzip.compress(changed.getvalue(), mtime=0)


def _paths(exports: object) -> list[str]:
    """The files that Node would load, of those that the `exports` or `main` of a package.json name."""
    if isinstance(exports, str):
        return [] if "*" in exports or exports.endswith((".json", ".ts")) else [exports]
    parts = exports.values() if isinstance(exports, dict) else exports if isinstance(exports, list) else ()
    return [path for part in parts for path in _paths(part)]


def _manifest(path: Path) -> dict[str, Any]:
    try:
        if path.is_dir():
            content = (path / "package.json").read_bytes()
        else:
            with tarfile.open(path) as tarball:
                file = tarball.extractfile("package/package.json")
                content = file.read() if file else b""
    except (OSError, KeyError, tarfile.TarError):
        raise BadInput(f"{path} has no package.json. Name a package's folder, or its .tgz.") from None
    return npm_lock.read_manifest(content, f"{path}/package.json")
