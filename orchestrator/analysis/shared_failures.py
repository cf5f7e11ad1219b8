"""Say why a pair failed, when all of its trials failed for the same reason."""

from collections.abc import Iterator, Sequence

from assistants.transcript import Message
from contexts.corpus.examples.blocks import code_blocks
from orchestrator.analysis.tally import grouped, scored
from orchestrator.ecosystems.registry import for_file
from orchestrator.errors import BadInput
from orchestrator.store.records import POINTS, Result
from orchestrator.store.run_folder import RunFolder
from prompts.files import Files


def shared_failures(run: RunFolder, results: Sequence[Result]) -> Iterator[str]:
    """A sentence for each such reason. Trials that errored are left to the table of errors."""
    pairs: dict[str, list[str]] = {}
    for pair, trials in grouped(filter(scored, results), lambda result: result.pair).items():
        if any(trial.passed for trial in trials) or run.meta.origin != "run":
            continue
        files = run.files_of(trials)
        reasons = (_reason(run, trial, files.get(trial.trial, {})) for trial in trials)
        if (first := next(reasons)) and all(reason == first for reason in reasons):
            pairs.setdefault(first, []).append(pair)
    for reason, names in pairs.items():
        yield f"In every scored trial of {', '.join(names)}, {reason}."


def _reason(run: RunFolder, result: Result, files: Files) -> str | None:
    task = run.suite.tasks.get(result.task)
    unwritten = task is not None and files.get(task.file) == task.starter.get(task.file)
    if task and task.is_project:
        unwritten = not files and not result.deleted
    attachment = run.attachment(result.context, result.library) if unwritten else None
    can_write = attachment is None or attachment.can_write
    if result.status == "timeout":
        return f"the time ran out after {run.study.timeout:g} s: raise `timeout`"
    if result.status == "turn_limit":
        if "--max-output" in result.detail:  # the limit was on a reply's length
            return result.detail
        return f"the assistant used all of its {run.study.max_turns} turns: raise `max_turns`"
    if result.status == "crashed":
        return f"the assistant crashed: {last_line(result.detail).rstrip('.')[:200] or 'see its stderr.txt'}"
    if task is None or not unwritten:
        return _failed_check(run, result)
    if not can_write:
        return "the reply had no fenced code block to score: `orchestrate replay` shows what it said"
    if any(for_file(name) and files[name] != task.starter.get(name) for name in files):
        return "the code went into another file than the task's `file`: name that file in the prompt"
    if _replied_with_code(run, result):
        return "the code was in the reply, and no file was written: try `tools: none`"
    return "the assistant wrote no code: `orchestrate replay` shows what it did"


def _replied_with_code(run: RunFolder, result: Result) -> bool:
    try:
        events = run.transcript(result.trial)
    except BadInput:
        return False
    return any(isinstance(e, Message) and e.role == "assistant" and code_blocks(e.text) for e in events)


def _failed_check(run: RunFolder, result: Result) -> str | None:
    scoring = run.scoring(result.trial)
    for metric, measure in scoring.measures.items() if scoring else ():
        if measure.value is not None and measure.value < POINTS[metric]:
            line = measure.reason.rstrip(".")
            return f"the {metric} check failed with: {line}" if line else None
    return None


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2].strip()
