"""Record what a draft's reference does, split that into shown and hidden cases, and try mutants on them."""

import re
from collections.abc import Mapping
from itertools import chain, zip_longest

from orchestrator.authoring.drills.drafts import Draft, Proven, Source
from orchestrator.authoring.drills.inputs import failure, variations
from orchestrator.authoring.drills.recorder import CaseRecorder
from orchestrator.authoring.mutants import MUTANTS, mutants
from orchestrator.ecosystems.ecosystem import DROPPED_ARGUMENT

_LEAST_CAUGHT, _MOST_TRIED = 0.8, 40
_FEWEST_SHOWN, _MOST_SHOWN, _MOST_HIDDEN = 3, 6, 6
_LONGEST_OUTCOME = 400
_BROKEN = re.compile(
    r"\[(raises|throws) (Name|Import|ModuleNotFound|Attribute|Syntax|Reference|FileNotFound|OS)Error\]"
    r"|Warning\]|\[does not end\]| at 0x|\[Function|<locals>|/tmp/"
)


def is_usable(outcome: str) -> bool:
    readable = len(outcome) <= _LONGEST_OUTCOME and outcome.replace("\n", "").isprintable()
    return readable and not _BROKEN.search(outcome)


def prove(
    source: Source, draft: Draft, file: str, recorder: CaseRecorder, second: CaseRecorder
) -> Proven | None:
    """None if it makes no task. `second` has processes of its own, so that what depends on one shows."""
    shown, hidden = _cases(draft, recorder)
    if _is_constant(shown, hidden):
        return None
    cases = shown | hidden
    if second.outcomes(draft.reference, list(cases), portable=True) != list(cases.values()):
        return None  # it depends on chance, the date or the machine
    if recorder.first_failure(draft.starter, cases) is None:
        return None  # it behaves the same without the library
    every = mutants({file: draft.starter.encode()}, {file: draft.reference.encode()}, _MOST_TRIED)
    counted, missed = every[:MUTANTS], 0
    # An argument that no check misses means that the example's point goes untested.
    arguments = [mutant for mutant in every if mutant.kind == DROPPED_ARGUMENT]
    for mutant in dict.fromkeys([*arguments, *counted]):
        failed = recorder.first_failure(mutant.source, shown | hidden)
        missed += failed is None
        if (failed is None and mutant in arguments) or missed > (1 - _LEAST_CAUGHT) * len(counted):
            return None
        # The examples allowed this mutant, so the checks would rely on something that they do not show.
        if failed is not None and failed in hidden:
            shown[failed] = hidden.pop(failed)
    return Proven(source, draft, shown, hidden) if counted and not _is_constant(shown, hidden) else None


def _is_constant(shown: Mapping[str, str], hidden: Mapping[str, str]) -> bool:
    """Whether no other input gives another result than those that are shown."""
    return set(hidden.values()) <= set(shown.values())


def _cases(draft: Draft, recorder: CaseRecorder) -> tuple[dict[str, str], dict[str, str]]:
    outcomes = zip(draft.cases, recorder.outcomes(draft.reference, draft.cases), strict=True)
    usable = [(case, outcome) for case, outcome in outcomes if is_usable(outcome) and outcome]
    shown = dict(usable[:_MOST_SHOWN])
    if all(map(failure, shown.values())):
        return {}, {}  # it does not run offline, or shows no result
    count = 2 + 2 * _MOST_HIDDEN // (len(shown) + 1)
    varied = [
        [(other, outcome) for other in variations(recorder, draft.reference, case, outcome, count)]
        for case, outcome in shown.items()
    ]
    turns = dict(pair for pair in chain(*zip_longest(*varied)) if pair and pair[0] not in shown)
    hidden = {
        case: outcome
        for case, outcome in zip(turns, recorder.outcomes(draft.reference, list(turns)), strict=True)
        if is_usable(outcome) and failure(outcome) == failure(turns[case])
    }
    while len(shown) < _FEWEST_SHOWN and len(hidden) > 2:
        case = min(hidden, key=lambda case: hidden[case] in shown.values())
        shown[case] = hidden.pop(case)
    novel_first = sorted(hidden, key=lambda case: hidden[case] in shown.values())
    return shown, {case: hidden[case] for case in novel_first[:_MOST_HIDDEN]}
