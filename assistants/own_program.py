"""The options of an assistant that is a program of the user's choosing."""

import os
import re
import shlex
from pathlib import Path
from string import Template

from pydantic import ConfigDict, Field, ValidationInfo, field_validator

from assistants.assistant import Assistant, Ending, Launch, Profile
from assistants.delivery import gateway_variables, mcp_config, put
from assistants.installed import command_in_sandbox, find
from contexts.attachment import Attachment

_PYTHON = ("python", "python3")
_INTERPRETER = r"python[\d.]*|node|bun|ruby|perl|(ba|z|da)?sh"
_SECRET = re.compile(r"(?:^|_)(?:api_?key|key|token|secret|password)$", re.IGNORECASE)


class OwnProgram(Assistant):
    model_config = ConfigDict(hide_input_in_errors=True)

    argv: tuple[str, ...] = Field((), alias="run", validate_default=True)
    """The program and its arguments. Files named here are relative to the study file, and readable."""
    files: tuple[Path, ...] = ()
    """Further files and folders that it needs to read."""
    env: dict[str, str] = Field(default_factory=dict)
    """Variables to give it. `${NAME}` stands for one of `secrets`, or of those that orchestrate gives it."""
    secrets: tuple[str, ...] = ()
    """Names of your variables that it gets. Their values are never stored."""

    @field_validator("argv", mode="before")
    @classmethod
    def _words(cls, value: object) -> object:
        return shlex.split(value) if isinstance(value, str) else value

    @field_validator("argv")
    @classmethod
    def _anchored_words(cls, words: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        if not words or not words[0]:
            raise ValueError("name the program in a study file, as in `run: [python3, my_agent.py]`.")
        if any("\0" in word for word in words):
            raise ValueError("a command line cannot hold a NUL character. Remove it.")
        program, *arguments = words
        beside = _anchored(program, info)
        if "/" in program or (program not in _PYTHON and _is_file(beside)):
            program = beside
        return (program, *(_anchored_argument(word, info) for word in arguments))

    @field_validator("files")
    @classmethod
    def _anchored_files(cls, paths: tuple[Path, ...], info: ValidationInfo) -> tuple[Path, ...]:
        return tuple(Path(_anchored(str(path), info)) for path in paths)

    @field_validator("env")
    @classmethod
    def _no_secret_is_written_out(cls, env: dict[str, str]) -> dict[str, str]:
        for name, value in env.items():
            if value and _SECRET.search(name) and not Template(value).get_identifiers():
                raise ValueError(
                    f"{name} looks like a secret, and would be stored with the run. "
                    f"Export it, and write `secrets: [{name}]`."
                )
        return env

    def own_profile(self, summary: str) -> Profile:
        return Profile(
            summary=summary,
            version="your own",
            apis=("anthropic", "openai", "gemini"),
            credential="the key of the provider that it calls",
            secrets=tuple(self.secret_values().values()),
            files=self.named_files(),
            own_tools_known=False,
        )

    def secret_values(self) -> dict[str, str]:
        return {name: value for name in self.secrets if (value := os.environ.get(name, "").strip())}

    def refusal(self, attachment: Attachment) -> str | None:
        for name in (name for name in self.secrets if name not in self.secret_values()):
            return f"{name} is not set. Export a value for it, or take it out of `secrets`."
        program, *arguments = self.argv
        if program not in _PYTHON and find(program) is None:
            if _is_file(program):
                return f"{program} is not executable. Run `chmod +x` on it, or put its interpreter first."
            return f'the program "{program}" was not found. Install it, or correct `run`.'
        script = arguments[0] if arguments and re.fullmatch(_INTERPRETER, Path(program).name) else ""
        if re.fullmatch(r"[^-].*\.\w+", script) and not _is_file(script):
            return f'the script "{script}" was not found. Its path is relative to the study file.'
        missing = [path for path in self.files if not path.exists()]
        return f"{missing[0]} was not found. Correct `files`." if missing else None

    def run(self, launch: Launch) -> Ending:
        # On a resume or on a worker a part of it may be missing, and that must not be scored as a crash.
        if reason := self.refusal(launch.attachment):
            return Ending("infra_error", reason, fatal=True)
        return self.work(launch)

    def work(self, launch: Launch) -> Ending:
        raise NotImplementedError

    def named_files(self) -> tuple[Path, ...]:
        """The files that the assistant consists of."""
        below = [
            path
            for top in self.files
            for path in (top, *sorted(top.rglob("*")))
            if path.is_file() and "__pycache__" not in path.parts
        ]
        return (*self._files_in_argv(), *below)

    def command_line(self, launch: Launch) -> list[str]:
        program, *arguments = self.argv
        launch.cell.allow(*self._files_in_argv(), *self.files)
        # The first Python on our PATH may be our own, whose packages include libraries under test.
        start = ["python3"] if program in _PYTHON else command_in_sandbox(launch.cell, program)
        return [*start, *arguments]

    def environment(self, launch: Launch) -> dict[str, str]:
        # The gateway's come last, so that naming a provider's key does not hand out the real one.
        given = self.secret_values() | gateway_variables(launch)
        given |= {
            "ORCHESTRATE_TASK": launch.task,
            "ORCHESTRATE_MODEL": launch.model,
            "ORCHESTRATE_TOOLS": ",".join(launch.attachment.tools),
            "ORCHESTRATE_MCP_CONFIG": put(launch, "mcp.json", mcp_config(launch)),
        }
        return given | {name: Template(value).safe_substitute(given) for name, value in self.env.items()}

    def _files_in_argv(self) -> list[Path]:
        return [Path(value) for _, value in map(_flag_and_value, self.argv) if _is_file(value)]


def _anchored(path: str, info: ValidationInfo) -> str:
    folder = Path((info.context or {}).get("folder", "."))
    return os.path.abspath(folder / os.path.expanduser(path))  # noqa: PTH100, PTH111


def _anchored_argument(word: str, info: ValidationInfo) -> str:
    flag, value = _flag_and_value(word)
    return flag + _anchored(value, info) if _is_file(_anchored(value, info)) else word


def _flag_and_value(word: str) -> tuple[str, str]:
    flag = re.match(r"--[\w-]+=", word)
    return (flag[0], word[flag.end() :]) if flag else ("", word)


def _is_file(word: str) -> bool:
    # Path.is_file raises for a word that is too long to be a name, such as a script after `-c`.
    return word.startswith("/") and os.path.isfile(word)  # noqa: PTH113
