"""The `opencode` assistant: configure and launch opencode, and translate its events."""

import re
from collections.abc import Iterator

from assistants.assistant import Assistant, Ending, Launch, Profile
from assistants.delivery import put, put_skills, tool_call
from assistants.failures import failure
from assistants.installed import command_in_sandbox, find, version_of
from assistants.model_names import api_name, is_openai_model
from assistants.process import Process
from assistants.stream import Json, Reader, follow
from assistants.transcript import Event, Message, Thinking, ToolResult, Unknown
from contexts.attachment import Attachment, Tool

_TESTED = "1.19.5"
_PERMISSIONS: dict[Tool, str] = {
    "read": "read",
    "write": "edit",
    "edit": "edit",
    "glob": "glob",
    "grep": "grep",
    "shell": "bash",
}
_OFF = (
    *("AUTOUPDATE", "CLAUDE_CODE", "DEFAULT_PLUGINS", "EXTERNAL_SKILLS"),
    *("LSP_DOWNLOAD", "MODELS_FETCH", "PROJECT_CONFIG", "PRUNE"),
)


class OpenCode(Assistant):
    def profile(self) -> Profile:
        return Profile(
            summary="opencode",
            version=version_of("opencode"),
            apis=("anthropic", "openai", "gemini"),
            tested_version=_TESTED,
            install=f"npm install -g opencode-ai@{_TESTED}",
            credential="the key of the model's provider",
        )

    def refusal(self, attachment: Attachment) -> str | None:
        if ("write" in attachment.tools) != ("edit" in attachment.tools):
            return "opencode has one switch for `write` and `edit`. Give it both tools or neither."
        # It would download its own, which the sandbox does not allow.
        if (attachment.skills or {"glob", "grep"} & set(attachment.tools)) and not find("rg"):
            return "opencode needs ripgrep, which is not installed. Install it: apt-get install ripgrep"
        return None

    def run(self, launch: Launch) -> Ending:
        servers = {
            server.name: {"type": "remote", "url": server.url, "oauth": False, "timeout": 300_000}
            for server in launch.servers
        }
        env = self.set_up(launch, servers)
        argv = [
            *command_in_sandbox(launch.cell, "opencode"),
            "run",
            "--format=json",
            "--thinking",
            "--title=trial",
        ]
        return follow(OpenCodeReader(launch), argv, env, launch.prompt)

    def set_up(self, launch: Launch, servers: Json) -> dict[str, str]:
        """Write its settings and the attachment into the home. Returns its variables."""
        attachment = launch.attachment
        put_skills(launch, ".config/opencode/skills")
        if attachment.memory:
            put(launch, ".config/opencode/AGENTS.md", attachment.memory)
        config = _model(launch) | {
            "mcp": servers,
            "instructions": [put(launch, "docs.md", attachment.stuffed)] if attachment.stuffed else [],
            "permission": _permissions(launch),
            "tool_output": {"max_lines": 1_000_000, "max_bytes": 4_000_000},
            "agent": {"title": {"disable": True}},
            "share": "disabled",
            **dict.fromkeys(("autoupdate", "snapshot", "formatter", "lsp"), False),
        }
        put(launch, ".config/opencode/opencode.json", config)
        _link_ripgrep(launch)
        return {f"OPENCODE_DISABLE_{name}": "1" for name in _OFF} | {"OPENCODE_PURE": "1"}


def _link_ripgrep(launch: Launch) -> None:
    """Where it would keep its own download, since the cell's PATH holds only the system's folders."""
    if ripgrep := find("rg"):
        launch.cell.allow(ripgrep.resolve())
        link = launch.cell.home / ".cache/opencode/bin/rg"
        link.parent.mkdir(parents=True)
        link.symlink_to(ripgrep.resolve())


def _model(launch: Launch) -> Json:
    name = api_name(launch.model)
    provider, version = {
        "anthropic": ("anthropic", "v1"),
        "gemini": ("google", "v1beta"),
        # Other makers' models are mostly served by endpoints that know only chat completions.
        "openai": ("openai" if is_openai_model(name) else "openai-compatible", "v1"),
    }[launch.api]
    settings = {
        "npm": f"@ai-sdk/{provider}",
        "options": {"baseURL": f"{launch.gateway_url}/{version}", "apiKey": launch.token},
        "models": {name: {"limit": {"context": launch.window, "output": launch.max_output}}},
    }
    model = f"{provider}/{name}"
    return {
        "model": model,
        "small_model": model,
        "enabled_providers": [provider],
        "provider": {provider: settings},
    }


def _permissions(launch: Launch) -> Json:
    """The last rule that matches holds. A tool that is denied is not offered."""
    allowed = [_PERMISSIONS[tool] for tool in launch.attachment.tools]
    allowed += [re.sub(r"[^\w-]", "_", server.name) + "_*" for server in launch.servers]
    rules: Json = {"*": "deny", **dict.fromkeys([*allowed, "external_directory", "doom_loop"], "allow")}
    if launch.attachment.skills:
        rules["skill"] = {"*": "deny"} | {skill.name: "allow" for skill in launch.attachment.skills}
    return rules


class OpenCodeReader(Reader):
    _cut = False

    def translate(self, event: Json) -> Iterator[Event]:
        match event:
            case {"type": "step_start"}:
                self.ending = None
            case {"type": "step_finish", "part": {"reason": reason}}:
                self._cut = reason == "length"
                if reason == "stop":
                    self.ending = Ending("completed")
            case {"type": "text", "part": {"text": text}}:
                yield Message(role="assistant", text=text)
            case {"type": "reasoning", "part": {"text": text}}:
                yield Thinking(text=text)
            case {"type": "tool_use", "part": {"callID": call, "tool": name, "state": state}}:
                yield tool_call(self.launch, call, name, state.get("input"))
                text = state.get("output") or state.get("error", "")
                yield ToolResult(id=call, text=text, is_error=state["status"] != "completed")
            case {"type": "error", "error": error}:
                data = error.get("data", {})
                self.ending = failure(data.get("message") or error["name"], data.get("statusCode"))
            case _:
                yield Unknown(raw=event)

    def exited(self, process: Process) -> Ending:
        # It has no closing event.
        if not self.heard or process.wait() != 0:
            return super().exited(process)
        if self._cut:
            return Ending("turn_limit", "its last reply was cut at the limit on tokens: raise --max-output")
        return Ending("completed")
