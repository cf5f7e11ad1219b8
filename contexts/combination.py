"""The `combination` context: merge the attachments of several contexts into one."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import ValidationError, ValidationInfo, field_serializer, field_validator

from contexts.attachment import ALL_TOOLS, Attachment
from contexts.context import Context, Services
from contexts.errors import ContextError
from contexts.library import Library
from contexts.registry import ContextDeclarations, build_context, context_kinds
from contexts.settings import study_folder


class Combination(Context):
    """Several contexts at once, declared in a study file."""

    of: tuple[tuple[str, Context], ...]
    """Two or more contexts: kinds, names that the study declares, or `{kind, ...options}`."""

    @field_validator("of", mode="plain")
    @classmethod
    def _build(cls, members: object, info: ValidationInfo) -> tuple[tuple[str, Context], ...]:
        if not isinstance(members, list | tuple) or len(members) < 2:
            raise ValueError("list two or more contexts, as in `of: [llms-txt, sitepkg]`.")
        return tuple(_member(member, info) for member in members)

    @field_serializer("of")
    def _written_out(self, members: Sequence[tuple[str, Context]]) -> list[dict[str, Any]]:
        """So that a stored study does not depend on other declarations."""
        return [
            {"kind": kind, **member.model_dump(mode="json", exclude_none=True)} for kind, member in members
        ]

    def prepare(self, library: Library, services: Services) -> Attachment:
        parts = [member.attach(library, services) for _, member in self.of]
        _refuse_clashes(parts)
        return Attachment(
            instruction="\n\n".join(part.instruction for part in parts if part.instruction),
            stuffed="".join(part.stuffed for part in parts),
            share=next((part.share for part in parts if part.stuffed), None),
            memory="\n".join(part.memory for part in parts if part.memory),
            servers=tuple(server for part in parts for server in part.servers),
            files={path: text for part in parts for path, text in part.files.items()},
            skills=tuple(skill for part in parts for skill in part.skills),
            readable=tuple(dict.fromkeys(folder for part in parts for folder in part.readable)),
            website=next((part.website for part in parts if part.website), None),
            tools=tuple(tool for tool in ALL_TOOLS if all(tool in part.tools for part in parts)),
            library_installed=any(part.library_installed for part in parts),
            corpus=next((part.corpus for part in parts if part.corpus), None),
            pages=tuple(dict.fromkeys(page for part in parts for page in part.pages)),
            own_files=tuple(file for part in parts for file in part.own_files),
            notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
        )


def _member(member: object, info: ValidationInfo) -> tuple[str, Context]:
    declared: ContextDeclarations = (info.context or {}).get("declared", {})
    if isinstance(member, Mapping):
        options = {key: value for key, value in member.items() if key not in ("kind", "name")}
        kind = str(member.get("kind", member.get("name")))
        name = str(member.get("name", kind))
        declared = {name: (kind, options), **{key: value for key, value in declared.items() if key != name}}
    else:
        name = str(member)
        kind, given = declared.get(name, (name, {}))
        options = dict(given)
    if kind == "combination":
        raise ValueError(f'"{name}" is a combination itself. List its members instead.')
    if kind not in context_kinds():
        raise ValueError(
            f'unknown context "{kind}". Choose from: {", ".join({**context_kinds(), **declared})}.'
        )
    try:
        return kind, build_context(kind, options, study_folder(info), declared)
    except ValidationError as error:
        problem = error.errors()[0]
        where = " ".join([name, *map(str, problem["loc"])])
        raise ValueError(f"{where}: {problem['msg'].removeprefix('Value error, ')}") from None


def _refuse_clashes(parts: Sequence[Attachment]) -> None:
    if len({part.corpus for part in parts} - {None}) > 1:
        raise ContextError(
            "the members of a combination have different docs. Give `docs` to the combination."
        )
    brought = Counter(
        thing
        for part in parts
        for thing in (
            *(f'the server "{server.name}"' for server in part.servers),
            *(f'the skill "{skill.name}"' for skill in part.skills),
            *(f"the file {path}" for path in part.files),
            *(["text for the prompt"] if part.stuffed else []),
            *(["a website"] if part.website else []),
        )
    )
    for thing, count in brought.items():
        if count > 1:
            raise ContextError(f"two members of a combination both bring {thing}. Keep one of them.")
