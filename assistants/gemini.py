"""The `gemini` assistant: configure and launch Google's Gemini CLI, and translate its events."""

from collections.abc import Iterator

from assistants.assistant import Assistant, Ending, Launch, Profile
from assistants.delivery import paragraphs, put, put_skills, tool_call
from assistants.failures import failure
from assistants.installed import command_in_sandbox, version_of
from assistants.process import Process
from assistants.stream import Json, Reader, follow
from assistants.transcript import Event, Notice, ToolResult, Unknown
from contexts.attachment import Tool

_TESTED = "0.72.0"
_TOOLS: dict[Tool, tuple[str, ...]] = {
    "read": ("read_file",),
    "write": ("write_file",),
    "edit": ("replace",),
    "glob": ("glob", "list_directory"),
    "grep": ("grep_search",),
    "shell": ("run_shell_command",),
}
_SWAPS = {
    "gemini-3-flash": "gemini-3.8-flash",
    "gemini-3.5-flash": "gemini-3.8-flash",
    "gemini-3.1-flash-lite": "gemini-3.5-flash-lite",
}
_FLUSH = "process.stdout._handle?.setBlocking?.(true);\n"


class Gemini(Assistant):
    def profile(self) -> Profile:
        return Profile(
            summary="Google's Gemini CLI",
            version=version_of("gemini"),
            apis=("gemini",),
            tested_version=_TESTED,
            install=f"npm install -g @google/gemini-cli@{_TESTED}",
            credential="GEMINI_API_KEY",
            cuts_results=True,
            swaps=_SWAPS if version_of("gemini") == _TESTED else {},
        )

    def usable_window(self, model: str, window: int) -> int:
        """It compacts when half of the window is full."""
        return window // 2

    def run(self, launch: Launch) -> Ending:
        servers = {server.name: {"httpUrl": server.url, "trust": True} for server in launch.servers}
        env = self.set_up(launch, servers)
        *node, program = command_in_sandbox(launch.cell, "gemini")
        if node:
            # It exits without waiting for a full pipe to drain, which loses its last events.
            node.append(f"--require={put(launch, 'flush.cjs', _FLUSH)}")
        argv = [*node, program, "--output-format=stream-json", "--approval-mode=yolo"]
        return follow(GeminiReader(launch), argv, env, launch.prompt)

    def set_up(self, launch: Launch, servers: Json) -> dict[str, str]:
        """Write its settings and the attachment into the home. Returns its variables."""
        put(launch, ".gemini/settings.json", _settings(launch) | {"mcpServers": servers})
        put_skills(launch, ".gemini/skills")
        # Its instruction file is the only way to add to its system prompt without replacing that.
        if text := paragraphs(launch.attachment.stuffed, launch.attachment.memory):
            put(launch, ".gemini/GEMINI.md", text)
        return {
            "GEMINI_API_KEY": launch.token,
            "GOOGLE_GEMINI_BASE_URL": launch.gateway_url,
            "GEMINI_CLI_NO_RELAUNCH": "true",
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "NO_COLOR": "1",
        }


def _settings(launch: Launch) -> Json:
    attachment = launch.attachment
    tools = [name for tool in attachment.tools for name in _TOOLS[tool]]
    return {
        "model": {"name": launch.model, "maxSessionTurns": launch.max_turns},
        "general": {
            "enableAutoUpdate": False,
            "enableAutoUpdateNotification": False,
            "maxAttempts": 3,
            "plan": {"enabled": False},
            "topicUpdateNarration": False,
        },
        "privacy": {"usageStatisticsEnabled": False},
        "telemetry": {"enabled": False},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "advanced": {"autoConfigureMemory": False, "ignoreLocalEnv": True},
        "experimental": {"enableAgents": False},
        "context": {
            # The other format rewrites each `@word` in the text as an import that failed.
            "importFormat": "flat",
            "memoryBoundaryMarkers": [],
            # Or `@tool` in a prompt would pull in some file with that word in its name.
            "fileFiltering": {"enableRecursiveFileSearch": False},
            "includeDirectories": list(attachment.readable),
        },
        "skills": {"enabled": bool(attachment.skills), "disabled": ["skill-creator", "antigravity-support"]},
        "tools": {
            "core": [*tools, "mcp_*"] + (["activate_skill"] if attachment.skills else []),
            "truncateToolOutputThreshold": 4_000_000,
            "shell": {"enableInteractiveShell": False},
        },
    }


class GeminiReader(Reader):
    def translate(self, event: Json) -> Iterator[Event]:
        match event:
            case {"type": "init"} | {"type": "message", "role": "user"}:
                pass
            case {"type": "message", "role": "assistant", "content": text}:
                self.piece("message", text)
            case {"type": "tool_use", "tool_id": call, "tool_name": name}:
                yield tool_call(self.launch, call, name, event.get("parameters"))
            case {"type": "tool_result", "tool_id": call, "status": status}:
                text = event.get("output") or event.get("error", {}).get("message", "")
                yield ToolResult(id=call, text=text, is_error=status != "success")
            case {"type": "error", "message": message}:
                yield Notice(text=message)
            case {"type": "result", "status": "success"}:
                self.ending = Ending("completed")
            case {"type": "result", "error": {"type": "FatalTurnLimitedError"}}:
                self.ending = Ending("turn_limit")
            case {"type": "result"}:
                self.ending = failure(event.get("error", {}).get("message", "Gemini CLI reported an error."))
            case _:
                yield Unknown(raw=event)

    def exited(self, process: Process) -> Ending:
        return Ending("completed") if self.heard and process.wait() == 0 else super().exited(process)
