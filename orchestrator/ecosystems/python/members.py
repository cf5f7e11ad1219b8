"""List the members of a uv workspace."""

import re
import tomllib
from pathlib import Path
from typing import Any

from packaging.utils import canonicalize_name

from orchestrator.ecosystems.workspaces import Member, listed_folders


def members(top: Path) -> list[Member]:
    workspace = _settings(top).get("tool", {}).get("uv", {}).get("workspace", {})
    found = []
    for folder in listed_folders(top, workspace.get("members", ()), workspace.get("exclude", ())):
        settings = _settings(folder)
        if workspace and "name" in (project := settings.get("project", {})):
            uv = settings.get("tool", {}).get("uv", {})
            is_package = uv.get("package", "build-system" in settings)
            is_private = any(one.startswith("Private ::") for one in project.get("classifiers", ()))
            # Dependencies that the build computes are known only by the sources that are named for them.
            listed = project.get("dependencies", uv.get("sources", ()))
            needs = [canonicalize_name(re.split(r"[^\w.-]", one)[0]) for one in listed]
            found.append(
                Member(canonicalize_name(project["name"]), folder, is_package and not is_private, needs)
            )
    return found


def _settings(folder: Path) -> dict[str, Any]:
    try:
        return tomllib.loads((folder / "pyproject.toml").read_text("utf-8-sig"))
    except (OSError, ValueError):
        return {}
