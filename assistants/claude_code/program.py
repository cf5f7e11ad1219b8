"""The `claude-code` assistant: its options, and the flags and variables that it is started with."""

from dataclasses import replace
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from assistants.assistant import NO_TIMEOUT_MS, OWN_DEFAULT, Assistant, Ending, Launch, Profile
from assistants.claude_code.sign_in import SignIn, sign_in_for
from assistants.delivery import mcp_config, put, put_skills
from assistants.installed import command_in_sandbox, version_of
from assistants.transcript import Notice
from contexts.attachment import Attachment, Tool

_TOOLS: dict[Tool, str] = {
    "read": "Read",
    "write": "Write",
    "edit": "Edit",
    "glob": "Glob",
    "grep": "Grep",
    "shell": "Bash",
}
QUIET = (
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY",
    "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS",
    "CLAUDE_CODE_DISABLE_BUNDLED_SKILLS",
    "CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS",
    "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL",
    "CLAUDE_CODE_DISABLE_TERMINAL_TITLE",
    "DISABLE_AUTOUPDATER",
    "DISABLE_ERROR_REPORTING",
    "DISABLE_TELEMETRY",
)
_SIDE_MODELS = (
    "ANTHROPIC_DEFAULT_HAIKU_MODEL",
    "ANTHROPIC_DEFAULT_SONNET_MODEL",
    "ANTHROPIC_DEFAULT_OPUS_MODEL",
    "CLAUDE_CODE_SUBAGENT_MODEL",
)
_NO_TIMEOUTS = {
    "API_TIMEOUT_MS": str(NO_TIMEOUT_MS),
    "API_FORCE_IDLE_TIMEOUT": "0",
    "CLAUDE_ENABLE_BYTE_WATCHDOG": "0",
    "CLAUDE_ENABLE_STREAM_WATCHDOG": "0",
}
_SMALLEST_COMPACTED = 64_000
"""It compacts 13,000 tokens before the limit. In a smaller window, that is at nearly every turn."""


class ClaudeCode(Assistant):
    effort: Literal["low", "medium", "high", "xhigh", "max"] | None = None
    """How hard the model thinks. Default: Claude Code's own choice for the model."""
    sign_in: Literal["subscription", "bedrock", "vertex"] | None = None
    """Reach this service directly, in place of the gateway."""

    def profile(self) -> Profile:
        direct = self._direct()
        return Profile(
            summary="Claude Code, through claude-agent-sdk",
            version=installed()[1],
            apis=() if direct else ("anthropic",),
            tested_version="2.1.358",
            install="pip install --force-reinstall claude-agent-sdk",
            credential=direct.credential if direct else "ANTHROPIC_API_KEY",
            hosts=direct.hosts if direct else (),
            secrets=direct.secrets if direct else (),
            own_tokens=4000,
            caveat=f"`sign_in: {self.sign_in}` has not been run against the real service." if direct else "",
        )

    def refusal(self, attachment: Attachment) -> str | None:
        direct = self._direct()
        return direct.problem if direct else None

    def warm_up(self) -> None:
        import_module("assistants.claude_code.session")

    def run(self, launch: Launch) -> Ending:
        from assistants.claude_code.session import run_session

        argv = [
            *command_in_sandbox(launch.cell, installed()[0]),
            *self._flags(launch),
            *_context_flags(launch),
        ]
        if _is_foreign(launch) and (names := _full_tool_names(launch)):
            launch.emit(Notice(text=f"Added to the prompt: {names}"))
            launch = replace(launch, prompt=f"{names}\n\n{launch.prompt}")
        return run_session(launch, argv, self._environment(launch), direct=bool(self.sign_in))

    def _direct(self) -> SignIn | None:
        return sign_in_for(self.sign_in) if self.sign_in else None

    def _flags(self, launch: Launch) -> list[str]:
        return [
            *("--input-format=stream-json", "--output-format=stream-json", "--verbose"),
            # bypassPermissions is refused as root, so the session accepts whatever this mode asks about.
            *("--permission-mode=acceptEdits", "--permission-prompt-tool=stdio"),
            "--no-session-persistence",
            # After a refusal, it would go on with another model.
            '--settings={"switchModelsOnFlag": false}',
            f"--max-turns={launch.max_turns}",
            *([f"--model={launch.model}"] if launch.model != OWN_DEFAULT else []),
            *([f"--effort={self.effort}"] if self.effort else []),
        ]

    def _environment(self, launch: Launch) -> dict[str, str]:
        temporary = launch.cell.home / "tmp"
        temporary.mkdir(exist_ok=True)
        env = dict.fromkeys(QUIET, "1") | {
            "CLAUDE_CONFIG_DIR": launch.cell.inside(launch.cell.home / ".claude"),
            # On macOS it ignores TMPDIR and uses /tmp, where the sandbox does not let it write.
            "CLAUDE_CODE_TMPDIR": launch.cell.inside(temporary),
            "CLAUDE_CODE_ENTRYPOINT": "sdk-py",
            "CLAUDE_CODE_MAX_RETRIES": "3",
            "ENABLE_CLAUDEAI_MCP_SERVERS": "false",
            "ENABLE_TOOL_SEARCH": "false",
            "MAX_MCP_OUTPUT_TOKENS": "1000000",
        }
        if launch.model != OWN_DEFAULT:
            env |= dict.fromkeys(_SIDE_MODELS, launch.model)
        if launch.limits_stated:
            env |= _limits(launch)
        if direct := self._direct():
            launch.cell.allow(*direct.files)
            return env | direct.variables
        if _is_foreign(launch):
            # Only Anthropic strips this line from the prompt. It varies, which defeats other servers' caches.
            env["CLAUDE_CODE_ATTRIBUTION_HEADER"] = "0"
        return env | {
            **_NO_TIMEOUTS,
            "ANTHROPIC_BASE_URL": launch.gateway_url,
            "ANTHROPIC_API_KEY": launch.token,
            "CLAUDE_CODE_MAX_CONTEXT_TOKENS": str(launch.window),
        }


def _is_foreign(launch: Launch) -> bool:
    """Whether the model is a real one of another maker."""
    return "claude" not in launch.model and launch.model not in (OWN_DEFAULT, "stand-in")


def _full_tool_names(launch: Launch) -> str:
    """A small model calls a tool by the instruction's name for it, and Ollama drops such a call silently."""
    return " ".join(
        f"To use `{tool}`, call it by its full name, `mcp__{server.name}__{tool}`."
        for server in launch.servers
        for tool in server.tools
        if tool in launch.attachment.instruction
    )


def _limits(launch: Launch) -> dict[str, str]:
    """Its own reserves are made for large windows. In a small one, they leave no room for the prompt."""
    env = {"CLAUDE_CODE_MAX_OUTPUT_TOKENS": str(launch.max_output)}
    if launch.window < _SMALLEST_COMPACTED:
        room = launch.window - launch.max_output
        env |= {"DISABLE_AUTO_COMPACT": "1", "CLAUDE_CODE_BLOCKING_LIMIT_OVERRIDE": str(room)}
    return env


def _context_flags(launch: Launch) -> list[str]:
    attachment = launch.attachment
    tools = [_TOOLS[tool] for tool in attachment.tools] + (["Skill"] if attachment.skills else [])
    put_skills(launch, ".claude/skills")
    if attachment.memory:
        put(launch, ".claude/CLAUDE.md", attachment.memory)
    flags = [
        f"--tools={','.join(tools)}",
        # `user` is the trial's new home. `project` would also read every folder above the workspace.
        f"--setting-sources={'user' if attachment.memory or attachment.skills else ''}",
        "--strict-mcp-config",
        *(f"--add-dir={folder}" for folder in attachment.readable),
    ]
    if launch.servers:
        flags.append(f"--mcp-config={put(launch, 'mcp.json', mcp_config(launch))}")
    if attachment.stuffed:
        flags.append(f"--append-system-prompt-file={put(launch, 'docs.txt', attachment.stuffed)}")
    return flags


@cache
def installed() -> tuple[str, str | None]:
    """The program and its version, found without importing the SDK, which takes a second."""
    spec = find_spec("claude_agent_sdk")
    bundled = Path(spec.origin).parent / "_bundled" / "claude" if spec and spec.origin else None
    if bundled is None or not bundled.is_file():
        return "claude", version_of("claude")
    stated = bundled.with_suffix(".version")
    return str(bundled), stated.read_text().split()[0] if stated.is_file() else version_of(str(bundled))
