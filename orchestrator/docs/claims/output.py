"""Word the result of testing claims for the terminal."""

from collections.abc import Iterator
from pathlib import Path

from orchestrator.analysis.tally import grouped
from orchestrator.docs.claims.folder import SKILL
from orchestrator.docs.claims.job import ClaimsAudit
from orchestrator.docs.claims.judge import State
from orchestrator.report.figures import counted, dollars

_NO_FINDINGS: dict[State, str] = {
    "unproved": "Claims whose test fails, with no proved correction",
    "invalid": "Claims that cannot be tested",
    "gone": "Claims whose quote is not in the docs",
}


def claim_lines(audit: ClaimsAudit) -> Iterator[str]:
    claims, folder = grouped(audit.claims, lambda claim: claim.state), Path(audit.claims_folder)
    false = claims.get("false", [])
    yield f"\nClaims: {len(audit.claims)}. Hold: {len(claims.get('holds', []))}. False: {len(false)}."
    for claim in false:
        yield f"  {claim.file}" + f":{claim.line}" * bool(claim.line)
        yield f"    says:      {' '.join(claim.quote.split())}"
        yield f"    its test:  {claim.detail} ({folder / 'claims' / claim.name})"
        yield f"    corrected: {' '.join(claim.correction.split())}"
    if false:
        yield f"To get a patch: orchestrate docs fix RUN --claims {folder}"
    for state, title in _NO_FINDINGS.items():
        if state in claims:
            yield f"{title}: {len(claims[state])}"
            yield from (f"  {claim.name}: {claim.detail}" for claim in claims[state])
    if audit.unread_sections:
        yield f"No claim was written for {counted(audit.unread_sections, 'section')}."
        yield f'Add --assistant, or ask your own: "Follow {folder / SKILL}".'
    if audit.spent:
        yield f"Spent: {dollars(audit.spent)}"
