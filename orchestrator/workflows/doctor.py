"""Try each thing that a run needs, and say how to get what is missing."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from uv import find_uv_bin

from assistants.registry import assistant_kinds, describe
from branches.repository import GitError, git_program
from orchestrator.cache import cache_folder
from orchestrator.ecosystems.npm.node import find_node
from orchestrator.engine.budget import Budget
from orchestrator.errors import BadInput
from orchestrator.gateway.client import ModelClient, ModelError
from orchestrator.gateway.models import DEFAULT_MODELS, api_of, window
from orchestrator.gateway.prices import Prices
from orchestrator.gateway.providers import KEY_VARIABLES, Providers
from orchestrator.gateway.server import Gateway
from orchestrator.planning import consent
from orchestrator.planning.plan import plan_study
from orchestrator.report.console import say
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.study import Study

LIVE_BUDGET = 0.5


@dataclass(frozen=True)
class Diagnosis:
    state: Literal["ok", "note", "missing"]
    """`missing` stops every run. A `note` stops only the runs that need the thing."""
    subject: str
    text: str


def examine() -> Iterator[Diagnosis]:
    yield Diagnosis("ok", "python", sys.version.split()[0])
    try:
        yield Diagnosis("ok", "git", git_program())
    except GitError as error:
        yield Diagnosis("missing", "git", str(error))
    try:
        yield Diagnosis("ok", "uv", find_uv_bin())
    except FileNotFoundError:
        yield Diagnosis("missing", "uv", "It comes with orchestrate. Install orchestrate again.")
    yield _node()
    yield _cache()
    sandbox = Sandbox.detect()
    yield (
        Diagnosis("note", "sandbox", sandbox.problem)
        if sandbox.problem
        else Diagnosis("ok", "sandbox", sandbox.name)
    )
    providers = Providers.from_environment(None)
    for api, variable in KEY_VARIABLES.items():
        if providers.has(api):
            yield Diagnosis("ok", api, providers.billed(api))
        else:
            yield Diagnosis(
                "note", api, f"{variable} is not set, so the stand-in serves in place of its models"
            )
    yield from map(_assistant, assistant_kinds())


def _node() -> Diagnosis:
    try:
        return Diagnosis("ok", "node", f"{find_node().version}; needed only for npm suites")
    except BadInput as error:
        return Diagnosis("note", "node", f"{error} Python suites run without it.")


def _cache() -> Diagnosis:
    folder = cache_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        return Diagnosis(
            "missing", "cache", f"cannot write to {folder}: {error.strerror}. Set ORCHESTRATE_CACHE."
        )
    return Diagnosis("ok", "cache", f"{folder} ({shutil.disk_usage(folder).free / 2**30:.0f} GB free)")


def _assistant(kind: str) -> Diagnosis:
    profile = describe(kind)
    state = profile.version or "ready" if profile.version is not None else f"not installed: {profile.install}"
    tested = f"tested with {profile.tested_version}" if profile.tested_version else ""
    needs = f"needs {profile.credential}" if profile.credential else ""
    text = "; ".join(filter(None, [state, tested, needs, profile.caveat]))
    return Diagnosis("note" if profile.version is None else "ok", kind, text)


def live_study(model: str | None, base_url: str | None) -> Study:
    """One trial on the real model, capped in money, turns and time."""
    providers = Providers.from_environment(base_url, [model] if model else [])
    if not providers.api_for(model or DEFAULT_MODELS["anthropic"], ("anthropic", "openai")):
        variable = KEY_VARIABLES[api_of(model or "") or "anthropic"]
        fix = "Set it, or name a local model with --model and --base-url."
        raise BadInput(f"--live needs a real model, and {variable} is not set. {fix}")
    return Study.from_flags(
        assistants="claude-code" if model is None or api_of(model) == "anthropic" else "builtin",
        contexts="llms-txt",
        tasks="prompt-chaining",
        docs="package:langgraph",
        models=model,
        base_url=base_url,
        budget=LIVE_BUDGET,
        max_turns=12,
        timeout=240,
    )


def examine_model(study: Study, *, yes: bool) -> Diagnosis:
    """Ask the study's model to call a tool. That is one short request."""
    plan = plan_study(study)
    [model], prices = plan.gateway_models, Prices(plan.study.prices)
    if not prices.free(model):
        say(f"One short request to {model}, and one trial of at most ${LIVE_BUDGET:g}.")
        say(f"Billed to: {consent.payers(plan)}")
        consent.agree_to_pay(yes)
    with Gateway(plan.providers, Budget(None), prices) as gateway:
        client = ModelClient(gateway, model, "assistant")
        client.check()
        try:
            problem = client.tool_problem()
        except ModelError as error:
            return Diagnosis("missing", "model", f"{model} does not answer: {error}")
    size = f"window of {window(model, plan.study.limits.get(model)):,} tokens"
    if model not in plan.study.limits and not api_of(model):
        size += " (assumed: set it with --window)"
    if problem:
        fix = "Run it with --no-tools, and the contexts none and llms-full."
        return Diagnosis("note", "model", f"{model} cannot call tools: {problem}. {fix} It has a {size}.")
    return Diagnosis("ok", "model", f"{model} can call tools; {size}")
