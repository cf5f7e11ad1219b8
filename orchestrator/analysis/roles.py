"""Say what each context gives an assistant to learn from, and so which side of a question it is on."""

from collections.abc import Mapping
from typing import Literal

from orchestrator.study import Declaration, Study

Role = Literal["none", "docs", "source", "docs and source"]
Roles = Mapping[str, Role]
"""By context. One that is not named gives docs."""

USUAL_ROLES: Roles = {"none": "none", "baseline": "none", "sitepkg": "source"}
"""Those of the contexts that are named as their kind."""


def roles_in(study: Study) -> Roles:
    # Where every context has the library installed, that is no difference between them.
    in_all = study.library_installed or all(e.options.get("library_installed") for e in study.contexts)
    return {entry.name: _role(entry, in_all) for entry in study.contexts} or USUAL_ROLES


def _role(context: Declaration, installed_in_all: bool) -> Role:
    members = context.options.get("of") if context.kind == "combination" else None
    parts = [part for part in members if isinstance(part, dict)] if isinstance(members, list) else []
    given = {USUAL_ROLES.get(str(part["kind"]), "docs") for part in parts or [context.model_dump()]}
    if not installed_in_all and any(part.get("library_installed") for part in (context.options, *parts)):
        given.add("source")
    if "source" in given:
        return "docs and source" if "docs" in given else "source"
    return "docs" if "docs" in given else "none"
