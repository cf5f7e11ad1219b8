"""The `codex` assistant: configure and launch OpenAI's Codex CLI, and translate its events."""

import json
from collections.abc import Iterator
from typing import Literal

import tomli_w

from assistants.assistant import NO_TIMEOUT_MS, Assistant, Ending, Launch, Profile
from assistants.delivery import fixed_tools, put, put_skills
from assistants.failures import failure
from assistants.installed import command_in_sandbox, find, output_of, version_of
from assistants.process import Process
from assistants.stream import Json, Reader, follow, text_of
from assistants.transcript import Event, Message, Notice, Thinking, ToolCall, ToolResult, Unknown
from contexts.attachment import Attachment

_TESTED = "0.177.3"
_OFF = (
    *("apps", "browser_use", "computer_use", "goals", "hooks", "image_generation", "plugins"),
    *("enable_request_compression", "shell_snapshot", "sleep_tool", "tool_suggest", "view_image"),
    *("omit_skill_descriptions", "unbounded_connection_retries"),
)
_USUAL_WINDOW = 272_000
"""For a model that its catalog lacks."""
_COMPACTS_AT = 0.9


class Codex(Assistant):
    effort: Literal["low", "medium", "high", "xhigh"] | None = None
    """How hard the model thinks. Default: Codex's own choice for the model."""

    def profile(self) -> Profile:
        return Profile(
            summary="OpenAI's Codex CLI",
            version=version_of("codex"),
            apis=("openai",),
            tested_version=_TESTED,
            install=f"npm install -g @openai/codex@{_TESTED}",
            credential="OPENAI_API_KEY",
        )

    def refusal(self, attachment: Attachment) -> str | None:
        return fixed_tools("Codex", attachment)

    def usable_window(self, model: str, window: int) -> int:
        """No setting raises a window above its catalog's, in which the longest prefix of a name counts."""
        program = find("codex")
        catalog = json.loads((program and output_of(program, "debug", "models", "--bundled")) or "{}")
        windows = {entry["slug"]: entry.get("max_context_window") for entry in catalog.get("models", ())}
        name = max(filter(model.startswith, windows), key=len, default="")
        return int(min(window, windows.get(name) or _USUAL_WINDOW) * _COMPACTS_AT)

    def run(self, launch: Launch) -> Ending:
        program = command_in_sandbox(launch.cell, "codex")
        config = {key: value for key, value in self._config(launch).items() if value is not None}
        put(launch, ".codex/config.toml", tomli_w.dumps(config))
        put_skills(launch, ".codex/skills")
        if launch.attachment.memory:
            put(launch, ".codex/AGENTS.md", launch.attachment.memory)
        argv = [*program, "exec", "--json", "--skip-git-repo-check", "--ephemeral", "-"]
        return follow(CodexReader(launch), argv, {"OPENAI_API_KEY": launch.token}, launch.prompt)

    def _config(self, launch: Launch) -> Json:
        return {
            "model": launch.model,
            "model_reasoning_effort": self.effort,
            "model_context_window": launch.window,
            "model_provider": "gateway",
            "model_providers": {
                "gateway": {
                    "name": "gateway",
                    "base_url": f"{launch.gateway_url}/v1",
                    "env_key": "OPENAI_API_KEY",
                    "request_max_retries": 3,
                    "stream_max_retries": 1,
                    "stream_idle_timeout_ms": NO_TIMEOUT_MS,
                }
            },
            "developer_instructions": launch.attachment.stuffed or None,
            "approval_policy": "never",
            # Its own sandbox cannot start inside ours.
            "sandbox_mode": "danger-full-access",
            "web_search": "disabled",
            "tool_output_token_limit": 1_000_000,
            "project_root_markers": [],
            "project_doc_max_bytes": 4_000_000,
            "allow_login_shell": False,
            "check_for_update_on_startup": False,
            "analytics": {"enabled": False},
            "feedback": {"enabled": False},
            "skills": {"bundled": {"enabled": False}},
            "features": dict.fromkeys(_OFF, False),
            "agents": {"enabled": False},
            "tools": {"experimental_request_user_input": {"enabled": False}},
            "mcp_servers": {
                server.name: {
                    "url": server.url,
                    "required": True,
                    "startup_timeout_sec": 60,
                    "tool_timeout_sec": 300,
                    # With nobody to approve a call, Codex would cancel it and carry on.
                    "default_tools_approval_mode": "approve",
                    # Or newer models must search for the tools, and see results only through code.
                    "omit_tools_from": ["deferred", "code_mode"],
                }
                for server in launch.servers
            },
        }


class CodexReader(Reader):
    def __init__(self, launch: Launch) -> None:
        super().__init__(launch)
        self._started: set[str] = set()

    def translate(self, event: Json) -> Iterator[Event]:
        match event:
            case {"type": "thread.started" | "turn.started" | "item.updated"}:
                pass
            case {"type": "item.started", "item": item}:
                yield from self._call(item)
            case {"type": "item.completed", "item": item}:
                yield from self._call(item)
                yield _completed(item) or Unknown(raw=event)
            case {"type": "turn.completed"}:
                self.ending = Ending("completed")
            case {"type": "turn.failed", "error": {"message": message}}:
                self.ending = failure(message)
            case {"type": "error", "message": message}:
                yield Notice(text=message)
            case _:
                yield Unknown(raw=event)

    def exited(self, process: Process) -> Ending:
        ending = super().exited(process)
        return (
            Ending("context_error", process.stderr_tail) if "required MCP server" in ending.detail else ending
        )

    def _call(self, item: Json) -> Iterator[ToolCall]:
        if item["id"] in self._started:
            return
        self._started.add(item["id"])
        match item:
            case {"type": "command_execution", "command": command}:
                yield ToolCall(id=item["id"], name="shell", arguments={"command": command})
            case {"type": "file_change", "changes": changes}:
                yield ToolCall(id=item["id"], name="apply_patch", arguments={"changes": changes})
            case {"type": "mcp_tool_call", "server": server, "tool": tool}:
                yield ToolCall(id=item["id"], name=tool, arguments=item["arguments"] or {}, server=server)


def _completed(item: Json) -> Event | None:
    failed = item.get("status") != "completed"
    match item:
        case {"type": "agent_message", "text": text}:
            return Message(role="assistant", text=text)
        case {"type": "reasoning", "text": text}:
            return Thinking(text=text)
        case {"type": "error", "message": message}:
            return Notice(text=message)
        case {"type": "command_execution" | "file_change"}:
            return ToolResult(id=item["id"], text=item.get("aggregated_output", ""), is_error=failed)
        case {"type": "mcp_tool_call"}:
            text = item["error"]["message"] if item.get("error") else text_of(item["result"])
            return ToolResult(id=item["id"], text=text, is_error=failed)
    return None
