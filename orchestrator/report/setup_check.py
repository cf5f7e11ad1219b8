"""What a run on the stand-in model proved about the set-up, and what to do next."""

from orchestrator.analysis.dataset import Dataset
from orchestrator.analysis.tally import grouped, scored, tally
from orchestrator.report.figures import counted
from orchestrator.spend import STAND_IN

HEADLINE = "The set-up works. No real model was used, so there is nothing to rank."
NEXT_STEPS = (
    "Next, use a real model. Either set ANTHROPIC_API_KEY and run the same command with --budget USD, or "
    "use a local model at no cost: --assistant builtin --model NAME --base-url http://127.0.0.1:PORT "
    "(see docs/local-models.md). To test your own library, follow docs/tutorial.md."
)


def only_proves_setup(data: Dataset) -> bool:
    """Whether the stand-in completed every trial, none passed, and no pair scored more than another."""
    results = data.results
    answered = all(
        r.model == STAND_IN and r.status == "completed" and r.tokens and r.tokens.total for r in results
    )
    if not answered or sum(scored(r) and not r.passed for r in results) < len(data.plan):
        return False
    totals = [tally(trials, trials).total for trials in grouped(results, lambda r: r.pair).values()]
    return len({total and round(total.value / total.out_of, 9) for total in totals}) == 1


def what_was_proved(data: Dataset) -> list[str]:
    results = data.results
    assistants = ", ".join(sorted({result.assistant for result in results}))
    proved = [f"{assistants} started and completed {counted(len(results), 'trial')}"]
    if verified := sum(r.context_check == "verified" and r.context_used is not None for r in results):
        proved.append(f"the context reached the model in {verified}")
    if called := sum(result.context_calls_succeeded > 0 for result in results):
        proved.append(f"calls to the context were answered in {called}")
    return [
        f"Proved: {'; '.join(proved)}; and each trial was recorded, committed and scored.",
        "No trial passed, which is usual for the stand-in: it can only copy examples from the docs.",
    ]
