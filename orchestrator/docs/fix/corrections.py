"""Turn the claims that tests have shown to be false into edits, with no trial."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from orchestrator.diagnosis.findings import Failure
from orchestrator.docs.claims.claim import quote_pattern
from orchestrator.docs.claims.judge import JudgedClaim
from orchestrator.docs.fix.changes import Change
from orchestrator.docs.fix.edits import Edit, SourceFile
from orchestrator.docs.fix.examples import ExampleCheck


def corrections(
    claims: Sequence[JudgedClaim], failed: Sequence[Failure], check: ExampleCheck
) -> Iterator[Change]:
    sources = check.sources
    for claim in (claim for claim in claims if claim.state == "false"):
        what = f'Replace "{" ".join(claim.quote.split())}" with "{" ".join(claim.correction.split())}".'
        behind = tuple(failure.result.trial for failure in failed if _points_at(failure, claim))
        edits = _edits(claim, file) if (file := sources.file(claim.file)) else ()
        change = Change(what, behind, edits, f"{claim.file}:{claim.line}")
        if not edits:
            yield change.decided("by_hand", "Its words were not found in a source file.")
        elif worse := check.worsened(sources.pages[claim.page], sources.pages_with(edits)[claim.page]):
            yield change.decided("by_hand", worse)
        else:
            evidence = f"The test of the old text fails ({claim.detail}), and that of the new one passes."
            yield change.decided("repaired", evidence, "claim")


def _points_at(failure: Failure, claim: JudgedClaim) -> bool:
    return any(
        lead.source == claim.file
        and lead.line
        and lead.line <= (claim.line or 0) <= (lead.end_line or lead.line)
        for lead in failure.findings
    )


def _shared(old: Sequence[str], new: Sequence[str]) -> int:
    """Count the words with which both begin."""
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False))))


def _edits(claim: JudgedClaim, file: SourceFile) -> tuple[Edit, ...]:
    """Replace only the words that differ. The source may have other markup and margins than the page."""
    if not claim.line:
        return ()
    start, end = claim.line - 1, claim.line + claim.quote.count("\n")
    text, margin = (
        "\n".join(file.lines[start:end]),
        re.sub(r"\S.*", "", "".join(file.lines[start : start + 1])),
    )
    old, new = (re.findall(r"\w+|\s+|\W", one) for one in (claim.quote, claim.correction))
    same_old, same_new = ([" " if word.isspace() else word for word in one] for one in (old, new))
    head = _shared(same_old, same_new)
    tail = _shared(same_old[head:][::-1], same_new[head:][::-1])
    # Words on both sides are added until the place is certain.
    for more in range(len(old) + 1):
        first, rest = max(head - more, 0), max(tail - more, 0)
        was, now = ("".join(one[first : len(one) - rest]) for one in (old, new))
        if was and was == was.strip() and len(found := list(quote_pattern(was).finditer(text))) == 1:
            edited = text[: found[0].start()] + now.replace("\n", f"\n{margin}") + text[found[0].end() :]
            return file.edits_to("\n".join([*file.lines[:start], edited, *file.lines[end:]]))
    return ()
