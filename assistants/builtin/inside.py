"""The `builtin` assistant's file and shell tools, as a script that runs inside the sandbox."""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

LONGEST = 100_000
SHELL_SECONDS = 120


def read_file(path: str, offset: int = 1, limit: int = 2000) -> str:
    lines = Path(path).read_text(errors="replace").splitlines(keepends=True)
    start = max(int(offset), 1) - 1
    end = start + int(limit)
    more = f"\n[{len(lines) - end} more lines. Read on with offset={end + 1}.]" if end < len(lines) else ""
    return "".join(lines[start:end]) + more


def write_file(path: str, content: str) -> str:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(content.encode())
    return f"Wrote {path}."


def edit_file(path: str, old: str, new: str) -> str:
    content = Path(path).read_bytes()
    if b"\r\n" in content:  # read_file showed these as plain line ends
        old, new = (re.sub("\r?\n", "\r\n", text) for text in (old, new))
    if (count := content.count(old.encode())) != 1:
        raise ValueError(f"`old` must occur once in {path}, and occurs {count} times.")
    Path(path).write_bytes(content.replace(old.encode(), new.encode()))
    return f"Edited {path}."


def glob(pattern: str, path: str = ".") -> str:
    folder = Path("/" if pattern.startswith("/") else path)
    return "\n".join(map(str, sorted(folder.glob(pattern.lstrip("/")))))


def grep(pattern: str, path: str = ".") -> str:
    wanted = re.compile(pattern)
    files = sorted(Path(path).rglob("*")) if Path(path).is_dir() else [Path(path).resolve(strict=True)]
    texts = ((file, file.read_text(errors="replace")) for file in files if file.is_file())
    return "\n".join(
        f"{file}:{number}:{line[:500]}"
        for file, text in texts
        if "\0" not in text
        for number, line in enumerate(text.splitlines(), 1)
        if wanted.search(line)
    )


def shell(command: str) -> str:
    # A pipe would stay open for as long as anything that the command left running.
    with tempfile.TemporaryFile() as output:
        try:
            done = subprocess.run(
                ["bash", "-c", command], stdout=output, stderr=output, timeout=SHELL_SECONDS
            )
            failed = f"Exit status {done.returncode}." if done.returncode else ""
        except subprocess.TimeoutExpired:
            failed = f"Stopped after {SHELL_SECONDS} seconds."
        output.seek(0)
        text = output.read(4 * LONGEST).decode(errors="replace")
    if failed:
        raise ValueError(f"{failed}\n{text}")
    return text


def main() -> int:
    tools: list[Callable[..., str]] = [read_file, write_file, edit_file, glob, grep, shell]
    name, arguments = json.load(sys.stdin)
    try:
        text, status = {tool.__name__: tool for tool in tools}[name](**arguments), 0
    except Exception as error:  # whatever went wrong is for the model to read
        text, status = str(error), 1
    cut = f"\n[Cut at {LONGEST} characters.]" if len(text) > LONGEST else ""
    sys.stdout.buffer.write((text[:LONGEST] + cut).encode(errors="replace"))
    return status


if __name__ == "__main__":
    sys.exit(main())
