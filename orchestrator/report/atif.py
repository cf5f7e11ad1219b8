"""Export a trial in the Agent Trajectory Interchange Format 1.8. Our own fields go under `extra`."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from assistants.transcript import Event, Message, Notice, Thinking, Tokens, ToolCall, ToolResult, Usage
from orchestrator.spend import STAND_IN, STAND_IN_NOTICE
from orchestrator.store.records import Meta, Result

Step = dict[str, Any]


def trajectory(meta: Meta, result: Result, events: Sequence[Event]) -> dict[str, Any]:
    steps = _steps(events, result.started) or [
        {"source": "system", "message": result.detail or "No transcript."}
    ]
    replies = [step for step in steps if step["source"] == "agent"]
    usages = [event for event in events if isinstance(event, Usage)]
    # With side calls or subagents among the requests, no request can be laid to one step.
    for step, usage in zip(replies, usages, strict=True) if len(replies) == len(usages) else ():
        step.update(model_name=usage.model, metrics=_metrics(usage.tokens, usage.cost_usd))
    totals = {f"total_{name}": value for name, value in _metrics(result.tokens, result.cost_usd).items()}
    others = [event for event in events if event.type in ("file_change", "unknown")]
    return {
        "schema_version": "ATIF-v1.8",
        "session_id": meta.name,
        "trajectory_id": result.trial,
        "agent": {
            "name": result.assistant,
            "version": meta.assistants.get(result.assistant, "unknown"),
            "model_name": result.model,
        },
        **({"notes": STAND_IN_NOTICE} if result.model == STAND_IN else {}),
        "steps": [{"step_id": number, **step} for number, step in enumerate(steps, 1)],
        "final_metrics": {**totals, "total_steps": len(steps)},
        "extra": {
            "result": result.model_dump(mode="json", by_alias=True),
            "events": [event.model_dump(mode="json") for event in others],
        },
    }


def _steps(events: Sequence[Event], started: datetime | None) -> list[Step]:
    """A step of the agent's is all that it says and calls before a result comes back."""
    steps: list[Step] = []
    callers: dict[str, Step] = {}

    def begin(event: Event, source: str, message: str = "") -> Step:
        steps.append({"source": source, "message": message})
        if started:
            steps[-1]["timestamp"] = (started + timedelta(seconds=event.at)).isoformat()
        return steps[-1]

    def reply(event: Event) -> Step:
        still_open = steps and steps[-1]["source"] == "agent" and "observation" not in steps[-1]
        return steps[-1] if still_open else begin(event, "agent")

    for event in events:
        match event:
            case Message(role="user"):
                begin(event, "user", event.text)
            case Message() | Thinking():
                step, key = reply(event), "message" if isinstance(event, Message) else "reasoning_content"
                step[key] = "\n\n".join(filter(None, [step.get(key), event.text]))
            case ToolCall():
                call = {"tool_call_id": event.id, "function_name": event.name, "arguments": event.arguments}
                callers[event.id] = reply(event)
                extra = {"extra": {"server": event.server}} if event.server else {}
                callers[event.id].setdefault("tool_calls", []).append(call | extra)
            case ToolResult():
                step = callers.get(event.id) or begin(event, "system")
                source = {"source_call_id": event.id} if event.id in callers else {}
                entry = {**source, "content": event.text, "extra": {"is_error": event.is_error}}
                step.setdefault("observation", {"results": []})["results"].append(entry)
            case Notice():
                begin(event, "system", event.text)
    return steps


def _metrics(tokens: Tokens | None, cost: float | None) -> dict[str, float]:
    metrics: dict[str, float] = {} if cost is None else {"cost_usd": cost}
    if tokens:
        metrics["prompt_tokens"] = tokens.total - tokens.output
        metrics["completion_tokens"] = tokens.output
        metrics["cached_tokens"] = tokens.cache_read
    return metrics
