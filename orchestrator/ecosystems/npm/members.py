"""List the members of an npm or pnpm workspace, and read what pnpm spells in its own way."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from contexts.corpus.reference.declarations import manifest as read_manifest
from orchestrator.ecosystems.workspaces import Member, around, listed_folders
from orchestrator.errors import BadInput

PNPM_LOCK = "pnpm-lock.yaml"
_INSTALLED_WITH_IT = ("dependencies", "peerDependencies", "optionalDependencies")
_ENTRY_POINTS = ("main", "module", "exports", "types", "typings", "bin")


def members(top: Path) -> list[Member]:
    declared = _pnpm_settings(top).get("packages") or read_manifest(top).get("workspaces") or []
    patterns = declared.get("packages", []) if isinstance(declared, dict) else declared
    excluded = [pattern[1:] for pattern in patterns if pattern.startswith("!")]
    found = []
    for folder in (
        listed_folders(top, [one for one in patterns if one[:1] != "!"], excluded) if patterns else ()
    ):
        if isinstance(name := (about := read_manifest(folder)).get("name"), str):
            is_library = not about.get("private") and (folder != top or any(map(about.get, _ENTRY_POINTS)))
            needs = [one for group in _INSTALLED_WITH_IT for one in about.get(group) or ()]
            found.append(Member(name, folder, is_library, needs))
    return found


def as_published(manifest: Mapping[str, Any], project: Path) -> dict[str, Any]:
    """Return a package.json as pnpm would publish it, with no `workspace:` or `catalog:` version."""
    top, known = around(project, members)
    settings = _pnpm_settings(top)
    catalogs = {"default": settings.get("catalog") or {}, **(settings.get("catalogs") or {})}

    def version(name: str, written: str) -> str:
        if written.startswith("catalog:"):
            return str(catalogs.get(written.removeprefix("catalog:") or "default", {}).get(name, "*"))
        is_member = written.startswith("workspace:") and name in known
        return str(read_manifest(known[name].folder).get("version", "*")) if is_member else written

    groups = {
        group: {name: version(name, str(written)) for name, written in manifest[group].items()}
        for group in _INSTALLED_WITH_IT
        if group in manifest
    }
    published = manifest.get("publishConfig") or {} if settings else {}
    return {**manifest, **groups, **{key: published[key] for key in _ENTRY_POINTS if key in published}}


def pnpm_versions(lock: bytes) -> tuple[dict[str, str], dict[str, str]]:
    """Return the versions in a pnpm lock: the project's own dependencies, and others that have only one."""
    try:
        # Since pnpm 11, a document on pnpm's own packages may come first.
        *_, locked = yaml.load_all(lock, yaml.CBaseLoader)
        project = locked.get("importers", {}).get(".", locked)
        groups = (project.get(group) or {} for group in (*_INSTALLED_WITH_IT, "devDependencies"))
        own = {name: one["version"].partition("(")[0] for group in groups for name, one in group.items()}
        every = defaultdict(set)
        for key in locked.get("packages", ()):
            name, _, version = key.removeprefix("/").partition("(")[0].rpartition("@")
            every[name].add(version)
    except (yaml.YAMLError, ValueError, AttributeError, KeyError, TypeError):
        raise BadInput(f"the starter's {PNPM_LOCK} is not a lock of pnpm 8 or newer. Make it anew.") from None
    others = {name: min(held) for name, held in every.items() if len(held) == 1 and name not in own}
    own, others = ({n: v for n, v in found.items() if v[:1].isdigit()} for found in (own, others))
    return own, others


def _pnpm_settings(folder: Path) -> dict[str, Any]:
    try:
        return dict(yaml.safe_load((folder / "pnpm-workspace.yaml").read_bytes()))
    except (OSError, yaml.YAMLError, TypeError, ValueError):
        return {}
