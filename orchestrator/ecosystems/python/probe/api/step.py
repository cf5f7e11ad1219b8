"""The API checker's entry point, which the fork server calls in a new process for each question."""

from __future__ import annotations

import sys
import traceback
import warnings
from typing import Any

from ..loading import Report
from . import modules, overrides, proofs, rules, surface
from .script import Script
from .statements import Statements


def main(job: dict[str, Any], report: Report) -> int:
    # A chain of method calls nests as deep as it is long.
    sys.setrecursionlimit(6000)
    sys.argv[1:] = []
    sys.meta_path.insert(0, modules.NoPrograms())
    warnings.simplefilter("ignore")
    try:
        for name in job["modules"]:
            modules.insist_on(name, job["configuration"])
        if job["question"] == "surface":
            report(result=surface.public_api(job["modules"]))
        elif job["question"] == "overrides":
            report(result=list(overrides.mismatches(job["source"])))
        else:
            report(result=_check(job))
    except modules.Unimportable as error:
        report(error=str(error))
    except Exception:
        report(error=traceback.format_exc(-4))
    return 0


def _check(request: dict[str, Any]) -> dict[str, object]:
    script = Script(request["files"], request["modules"], Statements, request["roots"])
    for file in request["read"]:
        if unparsable := file not in script.trees and script.read(file):
            return {"unparsable": f"{file}: {unparsable}" if request["lines"] else unparsable}
    lines = request["lines"]
    script.uses = [use for use in script.uses if use.file not in lines or use.line in lines[use.file]]
    misuses = [*script.misuses, *rules.forbidden(request["forbid"], script.uses)]
    unique = {(misuse["file"], misuse["line"], misuse["symbol"]): misuse for misuse in misuses}
    texts = {**request["files"], "": request["checks"]}
    return {
        "misuses": [unique[key] for key in sorted(unique)],
        "used": sorted({use.name for use in script.uses if use.certain and script.in_library(use.name)}),
        "unresolved": [
            *script.unresolved,
            *((use.file, use.line, use.name[2:]) for use in script.uses if use.name.startswith("?.")),
        ],
        "deprecations": list(rules.deprecated(script)),
        **proofs.of_requirements(request["require"], script, texts, lines),
    }
