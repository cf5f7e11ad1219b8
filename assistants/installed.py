"""Find an assistant's program and version on this machine, and make it runnable in the sandbox."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from assistants.assistant import AssistantError, Confinement


def find(name: str) -> Path | None:
    """Links are not followed, since a virtual environment's interpreter is one."""
    found = shutil.which(name)
    return Path(found).absolute() if found else None


def command_in_sandbox(cell: Confinement, name: str) -> list[str]:
    """Make a program and its interpreter readable in the cell. Returns the words that start it."""
    program = find(name)
    if program is None:
        raise AssistantError(f"{name} is no longer installed. Install it, then resume the run.")
    cell.allow_program(program)
    match _shebang(program):
        case [env, interpreter] if env.endswith("/env") and not interpreter.startswith("python"):
            # The cell's PATH holds only the system's folders, and Node often lives elsewhere.
            if found := find(interpreter):
                cell.allow_program(found)
                return [str(found), str(program.resolve())]
        case [interpreter, *_]:
            cell.allow_program(Path(interpreter))
            # A launcher script looks for its other parts beside its real self.
            return [str(program.resolve())]
    return [str(program)]


def version_of(name: str) -> str | None:
    program = find(name)
    return _version(program.resolve()) if program else None


@cache
def _version(program: Path) -> str:
    """From its npm package if it has one, because starting these programs takes seconds."""
    for folder in program.parents:
        if "node_modules" in folder.parts[:-1] and (folder / "package.json").is_file():
            stated = json.loads((folder / "package.json").read_bytes()).get("version")
            if stated:
                return str(stated)
    number = re.search(r"\d+\.\d[\w.-]*", output_of(program, "--version"))
    return number[0] if number else "unknown"


@cache
def output_of(program: Path, *arguments: str) -> str:
    """What a program prints in an empty home, or nothing if it fails."""
    with tempfile.TemporaryDirectory() as home:
        env = {"HOME": home, "PATH": os.environ.get("PATH", os.defpath)}
        try:
            said = subprocess.check_output(
                [program, *arguments],
                env=env,
                cwd=home,
                stdin=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                timeout=30,
            )
        except (OSError, subprocess.SubprocessError):
            return ""
    return said.decode(errors="replace")


def _shebang(program: Path) -> list[str]:
    with program.open("rb") as file:
        first = file.readline(256)
    return os.fsdecode(first[2:]).split() if first.startswith(b"#!") else []
