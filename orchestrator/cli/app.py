"""Find the command that was asked for, run it, and turn what it raises into an exit status."""

import importlib
import io
import os
import sys
from collections.abc import Mapping, Sequence

import typer

from orchestrator.errors import BadInput, Incomplete
from orchestrator.log import log, start_log

# Each module has a function `command`. Only the one that is used gets imported.
COMMANDS: dict[str, str] = {
    "run": "run",
    "resume": "resume",
    "evaluate": "evaluate",
    "replay": "replay",
    "export": "export",
    "validate": "validate",
    "list": "listing",
    "doctor": "doctor",
    "compare": "compare",
    "report": "report",
    "publish": "publish",
    "init": "init",
    "screen": "screen",
    "ci": "ci",
    "cache": "cache",
    "import": "import_tasks",
    "check": "check",
}
DOCS_COMMANDS: dict[str, str] = {
    "snapshot": "docs_snapshot",
    "links": "docs_links",
    "audit": "docs_audit",
    "search": "docs_search",
    "build": "docs_build",
    "ablate": "docs_ablate",
    "fix": "docs_fix",
    "optimize": "docs_optimize",
}

_HELP = """Measure which coding assistant, given your library's docs in which way, writes working code.

With no command, `run` is meant: orchestrate --assistant claude-code --context vectorstore

Any command takes --verbose, which shows the log as it goes.
"""


def dispatch(arguments: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    words = [word for word in arguments if word != "--verbose"] or ["--help"]
    error_log = start_log(verbose="--verbose" in arguments)
    log.info("orchestrate %s", " ".join(words))
    if words[0] == "--version":
        from importlib.metadata import version

        print("orchestrate", version("orchestrate-docs"))
        return 0
    if words[0].startswith("-") and words[0] not in ("--help", "-h"):
        words.insert(0, "run")
    try:
        _application(words)(words, prog_name="orchestrate")
    except SystemExit as done:
        if isinstance(done.__context__, BrokenPipeError):  # typer exits with 1, the status of a failed check
            return 141
        return done.code if isinstance(done.code, int) else 0
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Incomplete as error:
        return _complain(error, 3)
    except _bad_input() as error:
        return _complain(error, 2)
    except Exception as error:
        log.exception("unexpected error")
        where = f"The log is {error_log.path}" if error_log.path else "Add --verbose to see the traceback."
        return _complain(f"unexpected {type(error).__name__}, which is a fault of orchestrate. {where}", 4)
    return 0


def _bad_input() -> tuple[type[Exception], ...]:
    from assistants.assistant import AssistantError
    from branches.repository import GitError
    from contexts.errors import ContextError
    from prompts.suite import SuiteError

    return (BadInput, AssistantError, ContextError, SuiteError, GitError, OSError)


def _complain(error: Exception | str, status: int) -> int:
    from orchestrator.report.console import printable

    print(f"orchestrate: {printable(str(error))}", file=sys.stderr)
    return status


def _application(words: Sequence[str]) -> typer.Typer:
    application = _group(_HELP, COMMANDS, words[0], skip=words[0] == "docs")
    if words[0] not in COMMANDS:
        docs = _group("Snapshot, search, audit and improve docs.", DOCS_COMMANDS, "".join(words[1:2]))
        application.add_typer(docs, name="docs")
    return application


def _group(description: str, commands: Mapping[str, str], wanted: str, *, skip: bool = False) -> typer.Typer:
    group = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    group.callback(help=description)(lambda: None)
    for name in [] if skip else [wanted] if wanted in commands else commands:
        group.command(name)(importlib.import_module(f"orchestrator.cli.{commands[name]}").command)
    return group
