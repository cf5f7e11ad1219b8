"""The `lcp` contexts: the Library Context Protocol's MCP server, which describes a library's API."""

import os
import re

from pydantic import field_validator

from contexts.attachment import PYTHON, Attachment, Skill, StdioServer
from contexts.context import Context, Services
from contexts.library import Library
from contexts.settings import Address, Folder
from contexts.skill import use_skill
from contexts.skill_files import read_skill, write_skill

REQUIREMENT = "lcp==2.0.2"
_PUBLIC_REGISTRY = "https://raw.githubusercontent.com/zazza123/lcp-registry/refs/heads/main"

_VERIFY_FIRST = """\
# Verify an API before you use it

What you remember of a library may be of another version, or may never have been true. The `lcp` MCP server
knows the one that is installed.

1. Call `resolve_library` with the name that the library is imported by.
2. Call `search` for each thing that the task needs. If you do not know where to begin, call `get_overview`.
3. Call `get_symbol` with the id of each class and function that you mean to use. Read the import line,
   the parameters and the examples.
4. Write the code with only the names and parameters that you saw. When a call returns an object, look its
   class up before you use its methods.

A name that is not there was renamed or removed. Search for what it does, and do not guess.
"""


class Lcp(Context):
    """The lcp MCP server, which inspects the installed library."""

    skill: bool | Folder = False
    """`true` adds a skill that says to verify before writing. A folder adds your own."""
    registry: Address | None = None
    """A registry to ask in place of the library. `true`: $LCP_REGISTRY_URL, or else the public one."""

    @field_validator("registry", mode="before")
    @classmethod
    def _usual_registry(cls, value: object) -> object:
        if isinstance(value, bool):
            return (os.environ.get("LCP_REGISTRY_URL") or _PUBLIC_REGISTRY) if value else None
        return value

    def prepare(self, library: Library, services: Services) -> Attachment:
        # `false` fails every scan. With none named, lcp would scan its own packages, some of them under test.
        source = ("false", "--registry", self.registry) if self.registry else (PYTHON,)
        module = (library.modules or (library.name,))[0]
        right = "|".join(map(re.escape, {module, *([library.name] if self.registry else [])}))
        server = StdioServer(
            name="lcp",
            pypi=REQUIREMENT,
            # Its cache is in the trial's new home. A shared one can hold another version's API, and makes lcp
            # tell every trial but the first of a version mismatch that does not exist.
            command=("lcp", "serve-all", "--scan-timeout", "300", "--scan-python", *source),
            env={"FASTMCP_CHECK_FOR_UPDATES": "off", "FASTMCP_SHOW_SERVER_BANNER": "false"},
            # Were a wrong name the server's failure, the assistant's own failures would leave the mean.
            mistakes=(rf"""^{{"error":.{{0,60}}(library_not_loaded|resolve library '(?!({right})'))""",),
        )
        notes = [f"{self.registry} may describe another version of {library.name}."] if self.registry else []
        if self.skill is False:
            instruction = (
                f"Look {library.name} up with the `lcp` MCP server before you write code: call "
                f"`resolve_library` with `{module}`, then `search` and "
                "`get_symbol`."
            )
            return Attachment(instruction=instruction, servers=(server,), notes=tuple(notes))
        skill, left_out = (_verify_first(), []) if self.skill is True else read_skill(self.skill)
        return Attachment(
            instruction=f"{use_skill(skill)} The library is imported as `{module}`.",
            servers=(server,),
            skills=(skill,),
            notes=(*notes, *left_out),
        )


def _verify_first() -> Skill:
    description = (
        "Check a Python library's real API before writing code with it. Use it for any third-party library."
    )
    return write_skill("verify-api", description, _VERIFY_FIRST, {})
