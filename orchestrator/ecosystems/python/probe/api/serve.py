"""The API checker's main loop: import the library once, then answer each request in a forked process."""

from __future__ import annotations

import json
import os
import shutil
import signal
import sys
import tempfile
import traceback
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any

from . import modules, overrides, proofs, rules, surface
from .script import Script
from .statements import Statements


def serve(timeout: float, preload: list[str]) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.argv[1:] = []
    sys.meta_path.insert(0, modules.NoPrograms())
    warnings.simplefilter("ignore")
    for name in preload:
        modules.load(name)
    for line in requests:
        replies.write(_in_a_fork(json.loads(line), timeout, (requests.fileno(), replies.fileno())) + b"\n")
        replies.flush()


def _in_a_fork(request: dict[str, Any], timeout: float, channels: tuple[int, int]) -> bytes:
    scratch = tempfile.mkdtemp()
    answer = Path(scratch, ".answer")
    child = os.fork()
    if child == 0:
        try:
            for channel in channels:
                os.close(channel)
            os.setsid()
            os.chdir(scratch)
            os.environ.update(HOME=scratch, TMPDIR=scratch)
            tempfile.tempdir = scratch
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.setitimer(signal.ITIMER_REAL, timeout)
            answer.write_text(json.dumps(_answer(request)))
        finally:
            os._exit(0)
    status = os.waitpid(child, 0)[1]
    with suppress(OSError):
        os.killpg(child, signal.SIGKILL)
    late = os.WIFSIGNALED(status) and os.WTERMSIG(status) == signal.SIGALRM
    problem = f"it took over {timeout:g} s" if late else "an import ended its process"
    reply = answer.read_bytes() if not status and answer.exists() else json.dumps({"error": problem}).encode()
    shutil.rmtree(scratch, ignore_errors=True)
    return reply


def _answer(request: dict[str, Any]) -> dict[str, object]:
    # A chain of method calls nests as deep as it is long.
    sys.setrecursionlimit(6000)
    warnings.simplefilter("ignore")
    try:
        for name in request["modules"]:
            modules.insist_on(name)
        if request["job"] == "surface":
            return {"result": surface.public_api(request["modules"])}
        if request["job"] == "overrides":
            return {"result": list(overrides.mismatches(request["source"]))}
        return {"result": _check(request)}
    except modules.Unimportable as error:
        return {"error": str(error)}
    except Exception:
        return {"error": traceback.format_exc(-4)}


def _check(request: dict[str, Any]) -> dict[str, object]:
    script = Script(request["files"], request["modules"], Statements)
    for file in request["read"]:
        if unparsable := file not in script.trees and script.read(file):
            return {"unparsable": f"{file}: {unparsable}" if request["lines"] else unparsable}
    lines = request["lines"]
    script.uses = [use for use in script.uses if use.file not in lines or use.line in lines[use.file]]
    misuses = [*script.misuses, *rules.forbidden(request["forbid"], script.uses)]
    unique = {(misuse["file"], misuse["line"], misuse["symbol"]): misuse for misuse in misuses}
    return {
        "misuses": [unique[key] for key in sorted(unique)],
        "used": sorted({use.name for use in script.uses if use.certain and script.in_library(use.name)}),
        "deprecations": list(rules.deprecated(script)),
        **proofs.of_requirements(request["require"], script, {**request["files"], "": request["checks"]}),
    }
