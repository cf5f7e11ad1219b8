"""`Claim`: a quoted statement of the docs with its tests, read from its folder and found in its page."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import yaml
from pydantic import BaseModel, ValidationError

from contexts.corpus.pages import Page
from orchestrator.diagnosis.passages import Passage
from prompts.files import Files

CLAIM = "claim.yaml"


class Statement(BaseModel):
    """The content of claim.yaml."""

    page: str
    quote: str
    correction: str | None = None


class InvalidClaim(Exception):
    """Says what its writer must change."""


@dataclass(frozen=True)
class Claim:
    name: str
    files: Files

    def statement(self) -> Statement:
        try:
            statement = Statement.model_validate(yaml.safe_load(self.files.get(CLAIM, b"")))
        except (yaml.YAMLError, ValidationError):
            raise InvalidClaim(f"Write {CLAIM} as YAML, with `page` and `quote` as text.") from None
        if not statement.quote.strip():
            raise InvalidClaim("Its `quote` is empty.")
        return statement

    def test(self, kind: str) -> Files:
        """Return the file of its `stated` or its `corrected` test, or nothing."""
        named = (
            name for name in sorted(self.files) if re.fullmatch(rf"test_{kind}\.\w+|{kind}\.test\.\w+", name)
        )
        return {name: self.files[name] for name in list(named)[:1]}


def quote_pattern(quote: str) -> re.Pattern[str]:
    """Match the quote however its lines are wrapped or indented."""
    return re.compile(r"\s+".join(map(re.escape, quote.split())))


def located(statement: Statement, pages: Mapping[str, Page]) -> Passage | None:
    """Find the quote on its page, or else on the page that it has moved to. None if the docs lack it."""
    pattern, own = quote_pattern(statement.quote), pages.get(statement.page.removeprefix("pages/"))
    for page in [*([own] if own else []), *pages.values()]:
        if found := list(pattern.finditer(page.text)):
            if len(found) > 1:
                raise InvalidClaim(f"Its quote is on {page.path} {len(found)} times. Quote more of the text.")
            first = page.text.count("\n", 0, found[0].start()) + 1
            return Passage(page, page.path, first, first + found[0][0].count("\n"), found[0][0])
    return None
