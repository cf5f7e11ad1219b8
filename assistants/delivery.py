"""Functions that adapters share to write a context's files, skills and MCP settings for a trial."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from pydantic import JsonValue

from assistants.assistant import Launch
from assistants.transcript import ToolCall
from contexts.attachment import ALL_TOOLS, Attachment

AGENTS_FILE = "AGENTS.md"


def put(launch: Launch, name: str, content: str | Mapping[str, object]) -> str:
    """Write text or JSON into the trial's home. Returns the path as the assistant must spell it."""
    path = launch.cell.home / name
    write(path, content)
    return launch.cell.inside(path)


def write(path: Path, content: str | Mapping[str, object]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    text = content if isinstance(content, str) else json.dumps(content, indent=2)
    path.write_bytes(text.encode(errors="replace"))


def put_skills(launch: Launch, folder: str) -> None:
    for skill in launch.attachment.skills:
        for name, content in skill.contents().items():
            path = launch.cell.home / folder / skill.name / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            path.chmod(0o755 if name in skill.executable else 0o644)


def add_to_agents_file(launch: Launch) -> None:
    """For a program that reads instructions only from the workspace, where a starter file may have some."""
    if launch.attachment.memory:
        with (launch.cell.workspace / AGENTS_FILE).open("ab") as file:
            file.write((("\n\n" if file.tell() else "") + launch.attachment.memory).encode(errors="replace"))


def fixed_tools(name: str, attachment: Attachment) -> str | None:
    """The refusal of an assistant whose tools we cannot choose."""
    if set(attachment.tools) == set(ALL_TOOLS):
        return None
    return (
        f"{name} cannot be held to some of its tools. Remove the context's `tools`, or leave this pair out."
    )


def mcp_config(launch: Launch) -> dict[str, object]:
    return {"mcpServers": {server.name: {"type": "http", "url": server.url} for server in launch.servers}}


def context_as_text(launch: Launch, *, memory: bool = True) -> str:
    """Stuffed text, memory and skills as one text, for a program that has no place of its own for them."""
    put_skills(launch, "skills")
    folder = launch.cell.inside(launch.cell.home / "skills")
    skills = [
        f"Skill {skill.name}: {skill.description}\nWhen it applies, read {folder}/{skill.name}/SKILL.md"
        for skill in launch.attachment.skills
    ]
    return paragraphs(launch.attachment.stuffed, launch.attachment.memory if memory else "", *skills)


def paragraphs(*texts: str) -> str:
    return "\n\n".join(text for text in texts if text)


def gateway_variables(launch: Launch) -> dict[str, str]:
    """What the SDKs of Anthropic, OpenAI and Gemini read."""
    return {
        "ANTHROPIC_BASE_URL": launch.gateway_url,
        "ANTHROPIC_API_KEY": launch.token,
        "OPENAI_BASE_URL": f"{launch.gateway_url}/v1",
        "OPENAI_API_KEY": launch.token,
        "GOOGLE_GEMINI_BASE_URL": launch.gateway_url,
        "GEMINI_API_KEY": launch.token,
    }


def tool_call(launch: Launch, call_id: str, name: str, arguments: JsonValue) -> ToolCall:
    """A call under the MCP server's own name for the tool, however the program joined the two names."""
    given = arguments if isinstance(arguments, dict) else {} if arguments is None else {"input": arguments}
    for server in launch.servers:
        for tool in server.tools:
            if _letters(name) in (_letters(server.name + tool), _letters(f"mcp{server.name}{tool}")):
                return ToolCall(id=call_id, name=tool, arguments=given, server=server.name)
    return ToolCall(id=call_id, name=name, arguments=given)


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name)
