"""Refuse, before the run, a pair whose prompt or tools cannot reach its model."""

from collections.abc import Iterator
from contextlib import suppress

from contexts.attachment import Attachment
from contexts.splitting import count_tokens
from orchestrator.errors import BadInput
from orchestrator.gateway.client import OPENAI_PREFIX, TOOLS_DROPPED, ModelClient, ModelError
from orchestrator.gateway.models import api_of, max_output, window
from orchestrator.gateway.server import Gateway
from orchestrator.planning.plan import ConfiguredAssistant
from orchestrator.planning.preparation import Prepared

_WITHOUT_TOOLS = "Use another model, or --no-tools with a context that needs none, such as llms-full."


def check_fit(prepared: Prepared) -> None:
    """Check each pair against its model's window, and against what the server says about tools."""
    plan = prepared.plan
    for configured, context, made in _pairs(prepared):
        model, profile, pair = configured.model, configured.profile, configured.pair(context)
        if model in plan.without_tools and _needs_tools(configured, made):
            raise BadInput(f"{pair} cannot run: {model} cannot call tools. {_WITHOUT_TOOLS}")
        limits = plan.study.limits.get(model)
        # A window that is only assumed is no reason to refuse.
        if limits and limits.window:
            prompt = profile.own_tokens + count_tokens(made.instruction + made.stuffed + made.memory)
            if prompt + max_output(model, limits) > window(model, limits):
                # Unless it is set, a reply gets up to a quarter of the window.
                needed = prompt + (limits.max_output or prompt // 3 + 1)
                raise BadInput(
                    f"{pair} cannot run: its prompt and a reply need a window of at least {needed:,} tokens, "
                    f"and that of {model} is {limits.window:,}. Give the model a larger window."
                )


def check_tools_arrive(prepared: Prepared, gateway: Gateway) -> None:
    """Some servers drop tools silently. One or two short requests for each unknown model show that."""
    asked = {
        (configured.model, gateway.providers.api_for(configured.model, configured.profile.apis)): None
        for configured, _, made in _pairs(prepared)
        if _needs_tools(configured, made) and not api_of(configured.model)
    }
    for model, api in asked:
        client = ModelClient(gateway, OPENAI_PREFIX + model if api == "openai" else model, "assistant")
        with suppress(ModelError):  # the trials wait for a server that is busy, or pause the run
            if api != "gemini" and client.tool_problem(max_tokens=48) == TOOLS_DROPPED:
                raise BadInput(f"{model} cannot call tools: {TOOLS_DROPPED}. {_WITHOUT_TOOLS}")


def _pairs(prepared: Prepared) -> Iterator[tuple[ConfiguredAssistant, str, Attachment]]:
    for configured in prepared.plan.assistants:
        if configured.model in prepared.plan.gateway_models and configured.profile.apis:
            yield from ((configured, context, made) for (context, _), made in prepared.attachments.items())


def _needs_tools(configured: ConfiguredAssistant, made: Attachment) -> bool:
    """A user's own program may do its work without offering the model any."""
    return configured.profile.own_tools_known and bool(made.tools or made.servers)
