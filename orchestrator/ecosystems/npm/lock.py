"""Turn requirements and a starter's package.json into a lock, and keep a lock as lines of text.

Each line is `PATH JSON`: an entry of package-lock.json, under its path. The line of `.` is the package.json,
and a line `packed/FILE "PATH"` says which local project a tarball was made from.
"""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from orchestrator.ecosystems.npm.members import PNPM_LOCK, pnpm_versions
from orchestrator.errors import BadInput

GROUPS = ("peerDependencies", "optionalDependencies", "dependencies", "devDependencies")
LOCK_FILES = ("npm-shrinkwrap.json", "package-lock.json", "yarn.lock")
"""Those that npm reads."""
PACKED = "packed/"

_REQUIREMENT = re.compile(r"((?:@[\w.~-]+/)?\w[\w.~-]*)(?:@(.+))?")
_IN_THE_PROJECT = ("file:", "link:", "workspace:", "catalog:", ".", "/", "~/")
_CREDENTIALS = re.compile(r"https?://[^/@\s\"]+@|://[^/@\s\":]+:[^/@\s\"]+@")
_REGISTRY_TARBALL = re.compile(
    rb'"resolved": *"https?://[^"]*/-/[^"]*",|,\s*"resolved": *"https?://[^"]*/-/[^"]*"'
)
_DESCRIPTIVE = ("funding", "license", "deprecated")


def parse_requirement(requirement: str) -> tuple[str, str | None]:
    """The package's name, and the version or range if one is given."""
    if not (found := _REQUIREMENT.fullmatch(requirement)):
        raise BadInput(f'"{requirement}" is not an npm package. Write NAME, NAME@VERSION or ./PATH.')
    return found[1], found[2]


def read_manifest(content: bytes, where: str) -> dict[str, Any]:
    try:
        manifest = json.loads(content)
    except ValueError as error:
        raise BadInput(f"{where} is not JSON: {error}. Correct it.") from None
    if not isinstance(manifest, dict) or not all(isinstance(manifest.get(g, {}), dict) for g in GROUPS):
        raise BadInput(f"{where} must be an object, and its dependencies must map names to versions.")
    return manifest


def manifest_for(
    wanted: Mapping[str, str | None], tools: Mapping[str, str], starter: Mapping[str, bytes]
) -> dict[str, Any]:
    """What to install. A version in `wanted` wins over the starter's, and the starter's over a tool's."""
    project = read_manifest(starter.get("package.json", b"{}"), "the starter's package.json")
    own, others = pnpm_versions(starter[PNPM_LOCK]) if PNPM_LOCK in starter else ({}, {})
    groups = {group: {n: own.get(n, v) for n, v in project.get(group, {}).items()} for group in GROUPS}
    listed = {name: str(version) for group in groups.values() for name, version in group.items()}
    added = {name: version for name, version in tools.items() if name not in listed}
    added |= {name: version or "*" for name, version in wanted.items() if version or name not in listed}
    linked = [name for name in listed.keys() - added.keys() if listed[name].startswith(_IN_THE_PROJECT)]
    if linked or project.get("workspaces"):
        raise BadInput(
            f"the starter's package.json takes {min(linked, default='workspaces')} from the project itself, "
            "which is not supported. Use one package as the starter, with dependencies from a registry."
        )
    groups = {group: {n: v for n, v in groups[group].items() if n not in added} for group in GROUPS}
    groups["dependencies"] |= added
    settings = {key: project.get(key) for key in ("overrides", "peerDependenciesMeta")}
    # npm does not read pnpm's lock, so it is told the versions.
    pinned = {name: version for name, version in others.items() if name not in added | listed}
    settings["overrides"] = pinned | (settings["overrides"] or {})
    loose = re.search(rb"(?m)^\s*legacy-peer-deps\s*=\s*true", starter.get(".npmrc", b""))
    manifest = {**groups, **settings, "legacyPeerDeps": bool(loose or own)}
    return {key: value for key, value in manifest.items() if value}


def without_registry(lock_file: bytes) -> bytes:
    """A lock file without the registry that it was made with, so that the user's own registry is asked."""
    return _REGISTRY_TARBALL.sub(b"", lock_file)


def lock_lines(manifest: Mapping[str, Any], folder: Path, packed: Mapping[str, str]) -> list[str]:
    """The lock that npm wrote in `folder`. `packed` has the local projects' paths by tarball."""
    entries = json.loads((folder / "package-lock.json").read_bytes())["packages"]
    rows: dict[str, object] = {PACKED + name: path for name, path in packed.items()} | {".": manifest}
    for path in filter(None, entries):
        rows[path] = {key: value for key, value in entries[path].items() if key not in _DESCRIPTIVE}
    lines = {path: json.dumps(row, sort_keys=True, separators=(",", ":")) for path, row in rows.items()}
    if any(_CREDENTIALS.search(line) for line in lines.values()):
        raise BadInput(
            "a dependency's address holds a credential, which the run would store. "
            "Take it out of the address, and give it to npm in ~/.npmrc."
        )
    return sorted(f"{path} {line}" for path, line in lines.items())


def lock_entries(lines: Sequence[str]) -> dict[str, Any]:
    return {path: json.loads(entry) for path, _, entry in (line.partition(" ") for line in lines)}


def write_project(folder: Path, lines: Sequence[str]) -> None:
    """The package.json and package-lock.json from which `npm ci` installs these lines."""
    entries = {path: entry for path, entry in lock_entries(lines).items() if not path.startswith(PACKED)}
    entries[""] = entries.pop(".")
    (folder / "package.json").write_text(json.dumps(entries[""]))
    lock = {"lockfileVersion": 3, "requires": True, "packages": entries}
    (folder / "package-lock.json").write_text(json.dumps(lock))
