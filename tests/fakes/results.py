"""Results with chosen outcomes and no run folder, for tests of pure analysis."""

from orchestrator.analysis.dataset import Dataset
from orchestrator.analysis.tally import checked
from orchestrator.store.records import Result

_MARKS = {"+": ("completed", True), "-": ("completed", False), "E": ("infra_error", None)}


def results(context, marks, *, assistant="claude-code", model="real", **more):
    """`marks` has a word for each task and a sign for each repetition: + passed, - failed, E errored."""
    pair = f"{assistant}_{context}"
    names = {"pair": pair, "assistant": assistant, "context": context, "model": model, "library": "lib"}
    made = []
    for task, word in enumerate(marks.split()):
        for rep, mark in enumerate(word, 1):
            status, passed = _MARKS[mark]
            fields = {"task": f"t{task}", "rep": rep, "status": status, "passed": passed}
            scores = {} if passed is None else {"import": 1, "run": float(passed)}
            result = Result(trial=f"{pair}/t{task}/{rep}", scores=scores, **names, **fields)
            made.append(result.model_copy(update=more))
    return made


def dataset(*groups, **more):
    rows = [checked(result) for group in groups for result in group]
    return Dataset("study", rows, rows, **more)
