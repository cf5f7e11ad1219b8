"""`ClaimsFolder`: the claims that are kept between audits, and which sections they were written from."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, ValidationError

from contexts.corpus.changelog import is_changelog
from contexts.corpus.pages import Corpus
from contexts.corpus.snapshot import check_vacant
from orchestrator.cache import write_atomically
from orchestrator.diagnosis.passages import Passage, sections_of
from orchestrator.docs.claims.claim import Claim
from orchestrator.docs.claims.judge import JudgedClaim
from orchestrator.ecosystems.python.local_project import FIX_MARK
from orchestrator.errors import BadInput
from orchestrator.store.conditions import digest
from prompts.files import Files, below, save_files

BRIEF = Path(__file__).with_name("SKILL.md")
SKILL = Path(".claude/skills/test-claims/SKILL.md")
_STATE = "read.json"


class _State(BaseModel):
    format_version: int = 1
    sections: list[str] = []
    """The digest of each section that claims have been written from."""
    claims: list[str] = []
    """The claims whose section is counted there."""
    batches: int = 0


def claims_in(files: Files) -> list[Claim]:
    """List the claims in a tree that has `claims/`."""
    tree = below(files, "claims")
    names = sorted({path.partition("/")[0] for path in tree if "/" in path and path[0] not in "._"})
    return [Claim(name, {p: c for p, c in below(tree, name).items() if "/" not in p}) for name in names]


def material(corpus: Corpus, sections: Sequence[Passage], judged: Sequence[JudgedClaim], how: str) -> Files:
    """Return what a writer of claims works from: `pages/`, and `todo.md`, which opens with `how`."""
    lines = [f"# Sections to read\n\n{how}\n"]
    for section in sections:
        lines.append(f"- pages/{section.path}, lines {section.first}-{section.last}: {section.heading}")
        lines += [f"  - tested already: {' '.join(c.quote.split())}" for c in judged if _holds(section, c)]
    pages = {f"pages/{page.path}": page.text.encode(errors="replace") for page in corpus.pages}
    return pages | {"todo.md": "\n".join([*lines, ""]).encode(errors="replace")}


def _holds(section: Passage, claim: JudgedClaim) -> bool:
    return claim.page == section.path and section.first <= claim.page_line <= section.last


def _key(section: Passage) -> str:
    return digest(" ".join(section.text.split()))[:16]


class ClaimsFolder:
    def __init__(self, path: Path) -> None:
        """The folder must be new, empty, or one of claims."""
        self.path, file = path, path / _STATE
        if not file.exists():
            check_vacant(path)
        try:
            self._state = _State.model_validate_json(file.read_bytes() if file.exists() else "{}")
        except ValidationError:
            raise BadInput(f"{file} is damaged. Restore it, or write {{}} into it.") from None

    @property
    def batches(self) -> int:
        return self._state.batches

    def claims(self) -> list[Claim]:
        files = filter(Path.is_file, self.path.glob("claims/*/*"))
        return claims_in({file.relative_to(self.path).as_posix(): file.read_bytes() for file in files})

    def unread(self, corpus: Corpus, judged: Sequence[JudgedClaim]) -> list[Passage]:
        """List the sections that are new or changed. One with a claim that is new here counts as read."""
        sections = [one for page in corpus.pages if not is_changelog(page) for one in sections_of(page)]
        new = [claim for claim in judged if claim.page and claim.name not in self._state.claims]
        self._state.claims += [claim.name for claim in new]
        self._mark([section for section in sections if any(_holds(section, claim) for claim in new)])
        read = set(self._state.sections)
        return [section for section in sections if _key(section) not in read]

    def add_batch(self, claims: Sequence[Claim], read: Sequence[Passage]) -> None:
        for claim in claims:
            save_files(self.path / "claims" / f"{self.batches + 1}-{claim.name}", claim.files)
        self._state.batches += 1
        self._mark(read)

    def _mark(self, sections: Sequence[Passage]) -> None:
        self._state.sections = sorted({*self._state.sections, *map(_key, sections)})
        write_atomically(self.path / _STATE, self._state.model_dump_json(indent=1).encode())

    def lay_out(self, files: Files) -> None:
        """Write what a person's own assistant needs: the skill, and the `material`."""
        shutil.rmtree(self.path / "pages", ignore_errors=True)
        own = {
            SKILL.as_posix(): BRIEF.read_bytes(),
            FIX_MARK: b"",
            ".gitignore": b"/pages/\n/runs/\n/todo.md\n",
        }
        for name, content in (files | own).items():
            write_atomically(self.path / name, content)
