"""`Attachment`: the data that a context produces for an assistant, such as text, files and MCP servers.

`${SITE_PACKAGES}` and `${PYTHON}` in an instruction, a readable folder or a server's settings stand for
the library's environment, wherever the trial runs. `${DOCS_URL}` in an instruction is the website's address.
"""

import base64
import hashlib
from typing import Annotated, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, JsonValue
from pydantic_core import to_json

SITE_PACKAGES = "${SITE_PACKAGES}"
PYTHON = "${PYTHON}"
DOCS_URL = "${DOCS_URL}"

Tool = Literal["read", "write", "edit", "glob", "grep", "shell"]
ALL_TOOLS: tuple[Tool, ...] = get_args(Tool)


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class OwnServer(Part):
    """One of our MCP servers over the corpus. It keeps no state, so a run's trials share it."""

    transport: Literal["own"] = "own"
    name: str
    kind: str
    settings: dict[str, JsonValue] = {}


class OutsideServer(Part):
    """Another program's MCP server. The assistant reaches it through a proxy that records its replies."""

    name: str
    notices: tuple[str, ...] = ()
    """Regular expressions that find a reply which is a notice, such as of a quota, and not docs."""
    mistakes: tuple[str, ...] = ()
    """Regular expressions that find a reply which says that the caller asked wrongly."""
    lookups: tuple[str, ...] = ()
    """Tools that only find the library, and return no docs themselves."""


class StdioServer(OutsideServer):
    """Started for each trial, apart from the assistant. It is confined if it `is_self_contained`."""

    transport: Literal["stdio"] = "stdio"
    command: tuple[str, ...]
    env: dict[str, str] = {}
    secrets: tuple[str, ...] = ()
    """Names of the user's environment variables that the server gets."""
    cwd: str | None = None
    pypi: str | None = None
    """The Python requirement that provides the program."""
    npm: str | None = None
    """The npm package that provides the program, as NAME@VERSION."""
    digest: str = ""
    """Of the user's files that the command names, so that an edited server is another context."""

    @property
    def is_self_contained(self) -> bool:
        """Whether we install it and give it no address, so that it needs no network or user's file."""
        return bool(self.pypi) and "://" not in " ".join(self.command)


class HttpServer(OutsideServer):
    transport: Literal["http"] = "http"
    url: str
    headers: dict[str, str] = {}
    """`${NAME}` in a value stands for the user's environment variable of that name."""


Server = Annotated[OwnServer | StdioServer | HttpServer, Field(discriminator="transport")]


class Skill(Part):
    """An Agent Skill."""

    name: str
    description: str
    files: dict[str, str]
    """Text by path inside the skill's folder, `SKILL.md` among them."""
    binary: dict[str, str] = {}
    """The files that are not text, in base64."""
    executable: tuple[str, ...] = ()
    """The files that have the executable bit."""

    def contents(self) -> dict[str, bytes]:
        """Return every file of the skill, by its path inside the skill's folder."""
        texts = {name: text.encode(errors="replace") for name, text in self.files.items()}
        return texts | {name: base64.b64decode(content) for name, content in self.binary.items()}


class OwnFile(Part):
    """A file of the user's that the assistant is given, such as a part of a skill."""

    name: str
    """Its path from the file or folder that the context's options name, such as `my-skill/SKILL.md`."""
    text: str


class Attachment(Part):
    instruction: str = ""
    """Tells the assistant how to use the context. It goes before the task in the prompt."""
    stuffed: str = ""
    """Text that the model is given whole, with every request."""
    share: float | None = None
    """The part of the docs that fitted into `stuffed`."""
    memory: str = ""
    """Text for the assistant's own instruction file, such as CLAUDE.md or AGENTS.md."""
    servers: tuple[Server, ...] = ()
    files: dict[str, str] = {}
    """Text by relative path, laid into the workspace and left out of the commit."""
    skills: tuple[Skill, ...] = ()
    readable: tuple[str, ...] = ()
    """Folders outside the workspace that may be read."""
    website: Literal["html", "markdown"] | None = None
    """Whether the corpus is served as a site, and whether that has Markdown beside its HTML."""
    tools: tuple[Tool, ...] = ALL_TOOLS
    """The assistant's own tools. With neither `write` nor `shell`, the code is taken from its reply."""
    library_installed: bool = False
    corpus: str | None = None
    """The digest of the corpus that this was made from."""
    pages: tuple[str, ...] = ()
    """The corpus's pages that the assistant can get at."""
    notes: tuple[str, ...] = ()
    """What a reader of the results should know, such as that descriptions are extractive."""
    own_files: tuple[OwnFile, ...] = ()
    """Where its texts came from, if not from the corpus. `Context.attach` fills this in."""

    @property
    def digest(self) -> str:
        return hashlib.sha256(to_json(_digested(self))).hexdigest()

    @property
    def is_only_skills(self) -> bool:
        others = self.stuffed, self.memory, self.servers, self.files, self.readable, self.website
        return bool(self.skills) and not any(others)

    @property
    def can_write(self) -> bool:
        return "write" in self.tools or "shell" in self.tools


_ALWAYS_IN_DIGEST = {
    *("instruction", "stuffed", "share", "memory", "servers", "files", "skills", "readable", "tools"),
    *("library_installed", "corpus", "pages", "name", "description", "transport", "kind", "settings"),
    *("notices", "mistakes", "lookups", "command", "env", "secrets", "cwd", "pypi", "npm", "digest"),
    *("url", "headers"),
}


def _digested(value: object) -> object:
    """Runs store the digest. So that it stays equal, a field that was added later counts only when set."""
    if isinstance(value, Part):
        unseen = {"notes", "own_files"}
        counted = _ALWAYS_IN_DIGEST | value.model_dump(exclude_defaults=True, exclude=unseen).keys()
        return {name: _digested(item) for name, item in value if name in counted}
    return [_digested(item) for item in value] if isinstance(value, tuple) else value
