"""An assistant's own tools, known by their names and schemas, and how to read, search and write with them."""

import re
import shlex
from dataclasses import dataclass
from typing import Any

from orchestrator.gateway.standin.filling import Filler
from orchestrator.gateway.standin.steps import Call
from orchestrator.gateway.wire.conversation import ToolOffer

READ = "read|read_file|view_file"
GREP = "grep|grep_search|search_file_content|search_files"
WRITE = "write|write_file|create_file|write_to_file"
PATCH = "apply_patch"
SHELL = "bash|shell|shell_command|exec_command|run_shell_command|run_command|execute_command"
SKILL = "skill|activate_skill|load_skill|use_skill"
PATH = "file_path|filePath|absolute_path|path|dir_path|file|filename"
MAX_HITS, MAX_OUTPUT = 120, 24_000


def properties(tool: ToolOffer) -> dict[str, Any]:
    listed = tool.schema.get("properties")
    return {name: value if isinstance(value, dict) else {} for name, value in (listed or {}).items()}


def call_with(tool: ToolOffer, wanted: dict[str, Any], text: str = "stand-in") -> Call:
    """Gives each value to the first parameter that its pattern names, and fills those still required."""
    arguments = Filler({"type": "object"} | tool.schema, text, text, optional=False).fill()
    for pattern, value in wanted.items():
        for name, schema in properties(tool).items():
            if re.fullmatch(pattern, name):
                listed = str(schema.get("type")).lower() == "array" and not isinstance(value, list)
                arguments[name] = [value] if listed else value
                break
    return Call(tool.name, arguments)


@dataclass(frozen=True)
class OfferedTools:
    tools: tuple[ToolOffer, ...]

    def find(self, names: str) -> ToolOffer | None:
        pattern = re.compile(rf"(?:functions__)?(?:{names})", re.I)
        return next((tool for tool in self.tools if not tool.hosted and pattern.fullmatch(tool.name)), None)

    def read(self, path: str, first: int, count: int) -> Call | None:
        if tool := self.find(READ):
            span = {"offset|start_line": first, "limit": count, "end_line": first + count - 1}
            return call_with(tool, {PATH: path} | span)
        return self._shell(f"sed -n {first},{first + count - 1}p {shlex.quote(path)}")

    def grep(self, pattern: str, path: str) -> Call | None:
        """`pattern` must keep to the syntax that grep, ripgrep and Python share."""
        # The shell comes first, because some search tools take no single file, or stop at 100 lines.
        place = shlex.quote(path)
        search = f"grep -rnIE -- {shlex.quote(pattern)}"
        command = f"if [ -d {place} ]; then cd {place} && {search} . | sort; else {search} {place}; fi"
        command += f" | cut -c-200 | head -c {MAX_OUTPUT}"
        if call := self._shell(command):
            return call
        if tool := self.find(GREP):
            options = {"output_mode": "content", "-n": True, "head_limit|total_max_matches": MAX_HITS}
            return call_with(tool, {"pattern|regex|query": pattern, PATH: path} | options)
        return None

    def writes(self, path: str, content: str) -> list[Call]:
        """Every way that is offered to write the file, the most direct first."""
        calls = []
        if tool := self.find(WRITE):
            calls.append(call_with(tool, {PATH: path, "content|contents|text|file_text": content}))
        if tool := self.find(PATCH):
            added = "".join(f"+{line}\n" for line in content.removesuffix("\n").split("\n"))
            patch = f"*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch\n"
            calls.append(call_with(tool, {"input|patch|patchText": patch}))
        folder = shlex.quote(path.rpartition("/")[0] or ".")
        if call := self._shell(
            f"mkdir -p {folder} && printf %s {shlex.quote(content)} > {shlex.quote(path)}"
        ):
            calls.append(call)
        return calls

    def fetch(self, url: str) -> Call | None:
        """Not every machine has curl."""
        script = "import sys, urllib.request as r; sys.stdout.buffer.write(r.urlopen(sys.argv[1]).read())"
        return self._shell(f"python3 -c {shlex.quote(script)} {shlex.quote(url)} | head -c {MAX_OUTPUT}")

    def _shell(self, command: str) -> Call | None:
        tool = self.find(SHELL)
        if tool is None:
            return None
        as_list = properties(tool).get("command", {}).get("type") == "array"
        return call_with(tool, {"command|cmd": ["sh", "-c", command] if as_list else command})
