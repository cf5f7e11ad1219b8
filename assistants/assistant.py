"""The extension point for assistants, and what one is given for a trial."""

import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Literal, Protocol

from pydantic import BaseModel, ConfigDict

from assistants.transcript import Event, Tokens, storable
from contexts.attachment import Attachment

Api = Literal["anthropic", "openai", "gemini"]
Stream = int | IO[bytes] | None
OWN_DEFAULT = "default"
"""In place of a model, for an assistant that reaches its provider directly: whichever it would pick."""
NO_TIMEOUT_MS = 2**31 - 1
"""For a program's own timeout on a request. The gateway and the trial's time limit end a wait instead."""


class AssistantError(Exception):
    """An assistant cannot be used. The message names the cause and the fix."""


class Confinement(Protocol):
    """The trial's sandbox. Whatever starts through it has a cleared environment and ends with the trial."""

    @property
    def workspace(self) -> Path:
        """The workspace as we see it. `inside` gives the assistant's name for it."""

    @property
    def home(self) -> Path: ...

    def inside(self, path: Path) -> str:
        """A path in the workspace or the home, as a confined program must spell it."""

    def allow(self, *paths: Path) -> None:
        """Make files or folders readable, under their own paths, for what starts afterwards."""

    def allow_program(self, program: Path) -> None:
        """Make a program readable with what it needs to start: its environment, package or interpreter."""

    def command(self, argv: Sequence[str], env: Mapping[str, str] | None = None) -> list[str]:
        """The command line that runs `argv` confined. Arguments added to it are passed on."""

    def spawn(
        self,
        argv: Sequence[str],
        env: Mapping[str, str] | None = None,
        *,
        stdin: Stream = ...,
        stdout: Stream = ...,
        stderr: Stream = ...,
    ) -> "subprocess.Popen[bytes]": ...

    def kill(self) -> None:
        """End every process that was started so far."""


@dataclass(frozen=True)
class Endpoint:
    """An MCP server of the context, already running, over streamable HTTP."""

    name: str
    url: str
    tools: tuple[str, ...]


@dataclass(frozen=True)
class Launch:
    task: str
    prompt: str
    """The context's instruction and the task."""
    attachment: Attachment
    """With its placeholders filled in, its `files` in the workspace and its `readable` folders allowed."""
    servers: tuple[Endpoint, ...]
    model: str
    """The model's id, or `stand-in`, which every protocol of the gateway accepts."""
    gateway_url: str
    """The root that `/v1/messages`, `/v1/responses` and the others are below."""
    token: str
    """The API key to give the assistant. It is good for this trial only."""
    max_turns: int
    cell: Confinement
    emit: Callable[[Event], None]
    """Add an event to the transcript, as it happens."""
    raw: Callable[[str, bytes], None]
    """Append to a file of the assistant's own output, such as `stdout.jsonl` or `stderr.txt`."""
    stopped: Callable[[], bool]
    """Whether the time is up or the run was interrupted. The cell's processes are ended then."""
    window: int = 200_000
    """The model's context window in tokens, which few programs know for a model behind a gateway."""
    api: Api = "anthropic"
    """The protocol of the model's provider, for an assistant that speaks several."""
    max_output: int = 32_000
    """The most tokens to ask for in one reply, thinking included. It fits into the window."""
    limits_stated: bool = False
    """The study or the model's server gave `window` or `max_output`, so they overrule a program's own."""


@dataclass(frozen=True)
class Ending:
    """How the assistant's own events say that it ended. The engine knows about time limits and faults."""

    status: Literal["completed", "crashed", "turn_limit", "infra_error", "context_error"]
    detail: str = ""
    fatal: bool = False
    """With `infra_error`: trying again cannot help, as after a lost sign-in."""
    tokens: Tokens | None = None
    """By its own figures, which count only when it does not use the gateway."""
    cost_usd: float | None = None
    context_reported: bool = False
    """Its own events showed the context's servers and tools, and no others."""
    wait: float | None = None
    """With `infra_error`: the provider is busy or rate-limited, so wait at least this many seconds."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "detail", storable(self.detail))


@dataclass(frozen=True)
class Profile:
    """What planning, `list` and `doctor` need to know about an assistant."""

    summary: str
    version: str | None
    """What is installed here, or None if nothing is."""
    apis: tuple[Api, ...]
    """The protocols that it can speak to the gateway. Empty if it reaches its provider directly."""
    tested_version: str | None = None
    install: str = ""
    """The command that installs it."""
    credential: str = ""
    """What a real model needs, in words."""
    hosts: tuple[str, ...] = ()
    """Hosts that the sandbox must let it reach."""
    secrets: tuple[str, ...] = field(default=(), repr=False)
    """Values that it is given and that no record may hold."""
    files: tuple[Path, ...] = ()
    """The user's files that it consists of. Their content is part of what a trial could have seen."""
    own_tools_known: bool = True
    """Whether any MCP tool that is not the context's counts as foreign. False for a user's own program."""
    reports_tools: bool = True
    """Whether its transcript shows its tool calls. If not, its use of docs on disk is unknown."""
    manual: bool = False
    """A person drives it, so it runs alone, unconfined and with no time limit."""
    cuts_results: bool = False
    """Whether it cuts a long MCP result whatever its settings. It is then given such a result in parts."""
    own_tokens: int = 0
    """About how much of the window its own instructions and tools take."""
    caveat: str = ""
    swaps: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Models that it cannot be made to call, each with the one that it calls instead."""


class Assistant(BaseModel):
    """A coding agent that we can launch and record. Each is a subclass with its options, `profile` and `run`.

    Validators find the folder of the study file as `info.context["folder"]`.
    """

    model_config = ConfigDict(
        frozen=True, extra="forbid", serialize_by_alias=True, coerce_numbers_to_str=True
    )

    model: str | None = None
    """This assistant's model, in place of the study's `models`."""

    def profile(self) -> Profile:
        raise NotImplementedError(f"{type(self).__name__} must define profile()")

    def refusal(self, attachment: Attachment) -> str | None:
        """Why this assistant cannot run with the attachment, or cannot run at all as it is set up."""
        return None

    def own_files(self, attachment: Attachment) -> tuple[str, ...]:
        """Files that it lays into the workspace to carry the attachment. They are left out of the commit."""
        return ()

    def usable_window(self, model: str, window: int) -> int:
        """How much of the model's window it fills before it compacts, if it has a limit of its own."""
        return window

    def warm_up(self) -> None:
        """Import what `run` needs, so that the first trial's time does not include that."""

    def run(self, launch: Launch) -> Ending:
        """Do the task in the workspace. Returns soon after the cell's processes have ended."""
        raise NotImplementedError(f"{type(self).__name__} must define run(launch)")
