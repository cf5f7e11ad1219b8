"""Vary the words and numbers in a case, so that checks have inputs that the prompt does not show."""

import random
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from orchestrator.authoring.drills.recorder import CaseRecorder

_STRING = r"""(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')"""
_LITERAL = re.compile(rf"(?P<text>{_STRING})|(?<![\w.$])(?P<number>\d+)(?![\w])")
_TOKEN = re.compile(
    r"(?<=\d)[A-Za-z](?![A-Za-z])|\\x..|\\u....|\\.|%[0-9A-F]{2}|\w+://|www|\.(?:com|org|net)\b|(?P<token>[^\W\d_]+|[0-9]+)"
)
_WORDS = (
    *("maple", "river", "amber", "tiger", "cloud", "piano", "lemon", "stone", "olive", "north", "cedar"),
    *("harbor", "violet", "garden", "silver", "meadow", "fox", "elm", "oak", "wren", "moss", "reed", "plum"),
)
_MOST_SLOTS = 10


@dataclass(frozen=True)
class _Slot:
    """A number at one place, or a word wherever the case's strings have it."""

    token: str
    spans: tuple[tuple[int, int], ...]


def failure(outcome: str) -> str:
    """The exception or the exit status, or nothing if the case ended well."""
    found = re.search(r"^\[(raises|throws|exit|does not) .*\]\Z", outcome, re.M)
    return found[0] if found else ""


def variations(recorder: CaseRecorder, reference: str, case: str, outcome: str, count: int) -> list[str]:
    """Up to `count` cases that differ from `case` only in values, and that the solution treats alike."""
    # A word that the solution knows, such as a key or a command, is part of the interface.
    known = set(re.findall(r"[a-z]{2,}", " ".join(re.findall(_STRING, reference)).lower()))
    dice = random.Random(case)
    slots = _slots(case, known)
    slots = dice.sample(slots, min(len(slots), _MOST_SLOTS))
    trials = [{slot: _other(slot.token, dice)} for slot in slots]
    results = recorder.outcomes(reference, [_filled(case, trial) for trial in trials]) if trials else []
    numbers, echoed, other = [], [], []
    for slot, trial, result in zip(slots, trials, results, strict=True):
        if failure(result) != failure(outcome) or bool(result) != bool(outcome):
            continue
        if slot.token.isdigit():
            numbers.append(slot)
        elif result == outcome or trial[slot].lower() in result.lower():
            echoed.append(slot)
        else:
            other.append(slot)
    # A word that changes the result without showing up in it may be an option's name.
    usable = numbers + (echoed or other)
    if not usable:
        return []
    choices = (
        usable if not turn % 2 else dice.sample(usable, (len(usable) + 1) // 2) for turn in range(count)
    )
    return [_filled(case, _assignment(chosen, dice)) for chosen in choices]


def _slots(case: str, known: Collection[str]) -> list[_Slot]:
    spans: dict[tuple[str, int], list[tuple[int, int]]] = {}
    for start, end, is_text in _values(case):
        for found in _TOKEN.finditer(case, start, end):
            token = found["token"]
            # A word in capitals, such as GET or UTC, is a name in some standard.
            if token and token.lower() not in known and not (token.isupper() and len(token) > 1):
                spans.setdefault((token, 0 if is_text else start), []).append(found.span())
    return [_Slot(token, tuple(places)) for (token, _), places in spans.items()]


def _values(case: str) -> Iterator[tuple[int, int, bool]]:
    return ((*found.span(), bool(found["text"])) for found in _LITERAL.finditer(case))


def _assignment(slots: Sequence[_Slot], dice: random.Random) -> dict[_Slot, str]:
    """Tokens that are equal stay equal, and words that differ still differ."""
    chosen: dict[str, str] = {}
    for slot in slots:
        if slot.token not in chosen:
            options = [_other(slot.token, dice) for _ in range(5)]
            chosen[slot.token] = next((one for one in options if one not in chosen.values()), options[0])
    return {slot: chosen[slot.token] for slot in slots}


def _other(token: str, dice: random.Random) -> str:
    if token.isdigit():
        near = [int(token) + step for step in (-2, -1, 1, 2, 3, 4) if int(token) + step > 0]
        return str(dice.choice(near)).zfill(len(token) if token.startswith("0") else 0)
    word = dice.choice([one for one in ("kmpqrstuvw" if len(token) == 1 else _WORDS) if one != token.lower()])
    return word.upper() if token.isupper() else word.capitalize() if token[0].isupper() else word


def _filled(case: str, values: dict[_Slot, str]) -> str:
    for (start, end), value in sorted(
        ((s, v) for slot, v in values.items() for s in slot.spans), reverse=True
    ):
        case = case[:start] + value + case[end:]
    return case
