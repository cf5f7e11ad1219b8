"""The `mcp` context: attach the user's own MCP server, over stdio or HTTP."""

import hashlib
import os
import re
import shlex
import shutil
from pathlib import Path
from typing import Annotated, Self

from pydantic import ConfigDict, Field, StringConstraints, ValidationInfo, field_validator, model_validator

from contexts.attachment import PYTHON, Attachment, HttpServer, StdioServer
from contexts.context import Context, Services
from contexts.errors import ContextError
from contexts.library import Library
from contexts.servers.secrets import VARIABLE, secret_values
from contexts.settings import Folder

_SECRET = re.compile(r"(?:\A|[_-])(?:api_?key|key|token|secret|password|authorization|cookie)\Z", re.I)
_Variable = Annotated[str, StringConstraints(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]


class McpServer(Context):
    """Your own MCP server, over stdio or HTTP."""

    model_config = ConfigDict(coerce_numbers_to_str=True, hide_input_in_errors=True)

    command: tuple[str, ...] | None = Field(None, min_length=1)
    """The program and its arguments, for a stdio server. `${PYTHON}` is the library's interpreter."""
    cwd: Folder = Field(Path(), validate_default=True)
    """Where the command runs. Default: beside the study file."""
    env: dict[_Variable, str] = Field(default_factory=dict)
    """The command's variables. `${NAME}` in a value stands for your own variable."""
    secrets: tuple[_Variable, ...] = ()
    """Names of your variables that the command gets. Their values are never stored."""
    url: str | None = Field(None, pattern=r"^https?://[^\s/@]+(/\S*)?$")
    """The address of a streamable HTTP server."""
    headers: dict[str, str] = Field(default_factory=dict)
    """Sent to `url`. `${NAME}` in a value, or in `url`, stands for your own variable."""
    notices: tuple[str, ...] = ()
    """Regular expressions that find a reply which is a notice, and not docs."""
    server: str = Field("", validate_default=True, pattern=r"^[a-z0-9-]{0,64}$")
    """The name that the assistant sees. Default: the context's."""

    @field_validator("command", mode="before")
    @classmethod
    def _words(cls, command: object) -> object:
        return shlex.split(command) if isinstance(command, str) else command

    @field_validator("secrets", "notices", mode="before")
    @classmethod
    def _one_or_more(cls, value: object) -> object:
        return [value] if isinstance(value, str) else value

    @field_validator("notices")
    @classmethod
    def _patterns(cls, patterns: tuple[str, ...]) -> tuple[str, ...]:
        for pattern in patterns:
            try:
                re.compile(pattern)
            except re.error as error:
                raise ValueError(f'"{pattern}" is not a regular expression: {error}.') from None
        return patterns

    @field_validator("server")
    @classmethod
    def _named_as_the_context(cls, name: str, info: ValidationInfo) -> str:
        return name or str((info.context or {}).get("name") or "docs")[:24]

    @model_validator(mode="after")
    def _one_transport(self) -> Self:
        if (self.command is None) == (self.url is None):
            raise ValueError(
                "an mcp context needs either `command: [PROGRAM, ARGUMENT...]` or `url`, in a study file."
            )
        if self.headers if self.command else self.env or self.secrets:
            raise ValueError("`env` and `secrets` go with `command`, and `headers` with `url`.")
        return self

    @model_validator(mode="after")
    def _no_secret_is_written_out(self) -> Self:
        query = re.findall(r"[?&]([^=&]+)=([^&]*)", self.url or "")
        for name, value in [*self.env.items(), *self.headers.items(), *query]:
            if value and _SECRET.search(name) and not VARIABLE.search(value):
                raise ValueError(
                    f"{name} looks like a secret, and would be stored with the run. Put it in a variable, "
                    f"and write ${VARIABLE} in its place."
                )
        return self

    def prepare(self, library: Library, services: Services) -> Attachment:
        server: StdioServer | HttpServer
        if self.command:
            server = self._stdio(self.command)
        else:
            server = HttpServer(
                name=self.server, url=self.url or "", headers=self.headers, notices=self.notices
            )
        secret_values(server)
        instruction = (
            f"Look {library.name} up with the tools of the `{self.server}` MCP server before you write "
            "code, and base the code on what they return."
        )
        return Attachment(instruction=instruction, servers=(server,))

    def _stdio(self, command: tuple[str, ...]) -> StdioServer:
        if not self.cwd.is_dir():
            raise ContextError(
                f'the folder {self.cwd} of the MCP server "{self.server}" does not exist. Correct `cwd`.'
            )
        program = str(self.cwd / command[0]) if "/" in command[0] else command[0]
        if command[0] != PYTHON and not shutil.which(program, path=self.env.get("PATH")):
            raise ContextError(
                f'the MCP server "{self.server}" needs {program}, which is missing or not executable. '
                "Install it, or correct `command`."
            )
        # Unlike Path's, this check takes an argument that is too long for a file's name.
        named = [self.cwd / word for word in command[1:] if os.path.isfile(self.cwd / word)]  # noqa: PTH113
        named += [Path(program)] if Path(program).is_relative_to(self.cwd) else []
        return StdioServer(
            name=self.server,
            command=command,
            cwd=str(self.cwd),
            env=self.env,
            secrets=self.secrets,
            notices=self.notices,
            digest=hashlib.sha256(b"".join(map(_digest, named))).hexdigest(),
        )


def _digest(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except OSError as error:
        raise ContextError(
            f"cannot read {path}: {error.strerror}. Correct its permissions, or `command`."
        ) from None
