"""The `manual` assistant: prepare a workspace for an editor, and wait while a person does the task."""

import os
import select
import sys
import termios
from typing import Literal

from assistants.assistant import Assistant, Ending, Launch, Profile
from assistants.delivery import (
    AGENTS_FILE,
    add_to_agents_file,
    context_as_text,
    fixed_tools,
    paragraphs,
    put,
    write,
)
from assistants.transcript import Notice
from contexts.attachment import Attachment

_NAMES = {"cursor": "Cursor", "windsurf": "Windsurf", "vscode": "VS Code"}
_MCP_FILES = {
    "cursor": ".cursor/mcp.json",
    "windsurf": ".windsurf/mcp_config.json",
    "vscode": ".vscode/mcp.json",
}
_LONGEST_SHOWN = 8000


class Manual(Assistant):
    editor: Literal["cursor", "windsurf", "vscode"] = "cursor"
    """Whose MCP settings are laid into the workspace."""

    def profile(self) -> Profile:
        return Profile(
            summary="You, in Cursor, Windsurf or VS Code",
            version=_NAMES[self.editor],
            apis=(),
            credential="the editor's own sign-in",
            own_tools_known=False,
            reports_tools=False,
            manual=True,
            caveat="Nothing is confined or metered, so these trials are ranked apart.",
        )

    def refusal(self, attachment: Attachment) -> str | None:
        if not (sys.stdin and sys.stdin.isatty()):
            return "it waits for you to press Enter, and there is no terminal. Run this in one."
        return fixed_tools("An editor", attachment)

    def own_files(self, attachment: Attachment) -> tuple[str, ...]:
        return (_MCP_FILES[self.editor],) * bool(attachment.servers) + (AGENTS_FILE,) * bool(
            attachment.memory
        )

    def run(self, launch: Launch) -> Ending:
        add_to_agents_file(launch)
        if launch.servers:
            write(launch.cell.workspace / _MCP_FILES[self.editor], self._mcp_settings(launch))
        # A second Enter after the last trial must not end this one.
        termios.tcflush(sys.stdin, termios.TCIFLUSH)
        print(self._guide(launch), file=sys.stderr, flush=True)
        if not _await_enter(launch):
            return Ending("infra_error", "the wait ended before Enter was pressed.", fatal=True)
        launch.emit(Notice(text=f"Done by hand in {_NAMES[self.editor]}."))
        return Ending("completed")

    def _mcp_settings(self, launch: Launch) -> dict[str, object]:
        if self.editor == "vscode":
            return {
                "servers": {server.name: {"type": "http", "url": server.url} for server in launch.servers}
            }
        key = "serverUrl" if self.editor == "windsurf" else "url"
        return {"mcpServers": {server.name: {key: server.url} for server in launch.servers}}

    def _guide(self, launch: Launch) -> str:
        prompt = paragraphs(context_as_text(launch, memory=False), launch.prompt)
        steps = [f"Open this folder in a new window of {_NAMES[self.editor]}: {launch.cell.workspace}"]
        if launch.servers:
            # Windsurf reads only the user's own file, which is not ours to change.
            copy = (
                "Copy it into ~/.codeium/windsurf/mcp_config.json"
                if self.editor == "windsurf"
                else "Enable it"
            )
            steps.append(f"The docs server is in {_MCP_FILES[self.editor]}. {copy}, and wait for its tools.")
        steps += [
            "Turn off web search, your own rules and every other MCP server.",
            f"Paste the prompt into a new chat, and accept every change: {put(launch, 'prompt.md', prompt)}",
        ]
        shown = (
            prompt
            if len(prompt) <= _LONGEST_SHOWN
            else "(The prompt is too long to show. Copy it from the file.)"
        )
        return paragraphs(
            f"\nTask {launch.task}",
            "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1)),
            "".join(each if each.isprintable() or each in "\n\t" else " " for each in shown),
            "Save the files, then press Enter.",
        )


def _await_enter(launch: Launch) -> bool:
    while not launch.stopped():
        if select.select([sys.stdin], [], [], 0.2)[0]:
            try:
                return bool(os.read(sys.stdin.fileno(), 4096))
            except OSError:  # the terminal was closed
                return False
    return False
