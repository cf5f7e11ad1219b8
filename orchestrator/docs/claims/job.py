"""Have an assistant write claims for the sections that have none yet, and test all that are kept."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from assistants.transcript import Tokens
from contexts.corpus.markup.markdown import front_matter
from contexts.corpus.pages import Corpus
from orchestrator.diagnosis.passages import Passage
from orchestrator.docs import spending
from orchestrator.docs.claims.folder import BRIEF, ClaimsFolder, claims_in, material
from orchestrator.docs.claims.judge import ClaimJudge, JudgedClaim
from orchestrator.ecosystems.environments import library_environment
from orchestrator.ecosystems.packages import install, library_spec, project_path, with_registry
from orchestrator.planning import consent
from orchestrator.planning.free_scorer import free_scorer
from orchestrator.planning.loading_docs import read_docs, warn_of
from orchestrator.report.console import say, warn
from orchestrator.report.figures import counted
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.study import Study
from orchestrator.workflows.paid_runs import PaidRuns
from orchestrator.workflows.writer import Writer
from prompts.files import tree_digest
from prompts.loader import anchored_source

_CHARACTERS_A_BATCH = 20_000
# A batch with its repair: 30 requests, each adding to a conversation that is read from the cache.
_BATCH = [Tokens(cache_read=40_000, cache_write=2_000, output=900)] * 30
_IN_THE_SANDBOX = (
    "The library is installed. You cannot run `orchestrate` here: try your tests with pytest or vitest. "
    "They are judged when you finish."
)


@dataclass(frozen=True)
class Request:
    source: str
    package: str
    beside: Sequence[str]
    folder: Path
    settings: Study
    """Its models, budget, sandbox, choice of pages and `as_of` count."""
    assistant: str | None
    """With None, the kept claims are tested and nothing is paid."""
    yes: bool

    @property
    def command(self) -> str:
        """The free command that tests the claims again, from any folder."""
        here, settings = Path.cwd(), self.settings
        package = project_path(self.package) or self.package
        words = [anchored_source(here, self.source), "--package", package, "--claims", here / self.folder]
        words += [word for name in self.beside for word in ("--with", name)]
        words += ["--as-of", str(settings.as_of)] if settings.as_of else []
        return shlex.join(["orchestrate", "docs", "audit", *map(str, words)])


@dataclass(frozen=True)
class ClaimsAudit:
    claims_folder: str
    claims: list[JudgedClaim]
    unread_sections: int
    spent: float

    @property
    def levels(self) -> set[Literal["error", "warning"]]:
        """For `--fail-on`: a false claim is an error, and one whose test fails unproved is a warning."""
        failing = {claim.state for claim in self.claims} & {"false", "unproved"}
        return {"error" if state == "false" else "warning" for state in failing}


def audit_claims(request: Request) -> ClaimsAudit:
    """Raises Incomplete if the writer is stopped. The same request then goes on from there."""
    settings, folder, package = request.settings, ClaimsFolder(request.folder), with_registry(request.package)
    _, library = install(package, settings.as_of, request.beside)
    spec = library_spec(package, library, request.beside)
    corpus = read_docs(request.source, library, settings.include, settings.exclude)
    warn_of(corpus)
    writer = None
    if request.assistant:
        model = next(iter(settings.models), None)
        writer = Writer.of(settings, spec, "docs-claims", request.assistant, model, library_installed=True)
    sandbox, environment = Sandbox.detect(settings.sandbox), library_environment(spec, settings.as_of)
    consent.agree_to_sandbox(sandbox, trusted=False)
    before = PaidRuns(folder.path, None, "writing").spent()
    # The folder outlives an audit, so what earlier ones paid does not count against this budget.
    runs = PaidRuns(folder.path, settings.budget and settings.budget + before, "writing")
    with free_scorer(sandbox) as scorer:
        judge = ClaimJudge(spec, environment, scorer)
        judged = judge.judge(folder.claims(), corpus.by_path, settings.jobs)
        if writer and (batches := list(_batches(folder.unread(corpus, judged)))):
            sections = counted(sum(map(len, batches)), "new or changed section")
            say(f"{writer.plan.assistants[0].declared.name} will write claims for {sections}.")
            spending.agree("docs audit --assistant", [(writer.plan, _BATCH * len(batches))], request.yes)
            for batch in batches:
                _write(batch, writer, runs, judge, folder, corpus, judged)
            judged = judge.judge(folder.claims(), corpus.by_path, settings.jobs)
    unread = folder.unread(corpus, judged)
    how = (
        "This command runs and judges all claims, and writes this file again. It needs no key.\n\n"
        f"    {request.command}\n\n"
        f"{library.name} {library.version} is installed in {environment.root}."
    )
    folder.lay_out(material(corpus, unread, judged, how))
    return ClaimsAudit(str(folder.path), judged, len(unread), runs.spent() - before)


def _batches(sections: Sequence[Passage]) -> Iterator[list[Passage]]:
    batch: list[Passage] = []
    for section in sections:
        if batch and sum(len(one.text) for one in (*batch, section)) > _CHARACTERS_A_BATCH:
            yield batch
            batch = []
        batch.append(section)
    if batch:
        yield batch


def _write(
    batch: Sequence[Passage],
    writer: Writer,
    runs: PaidRuns,
    judge: ClaimJudge,
    folder: ClaimsFolder,
    corpus: Corpus,
    earlier: Sequence[JudgedClaim],
) -> None:
    """Ask for a batch's claims, send those with a problem back once, and keep those that can be run."""
    given, jobs = material(corpus, batch, earlier, _IN_THE_SANDBOX), writer.study.jobs
    brief = front_matter(BRIEF.read_text("utf-8"))[1]
    name = f"claims-{folder.batches + 1}-{tree_digest(given)[:8]}"
    written = writer.write(runs, name, brief, given)
    judged = judge.judge(claims_in(written.files), corpus.by_path, jobs)
    finished = all(record.status == "completed" for record in written.run.records())
    if problems := [f"- claims/{c.name}: {c.detail}" for c in judged if c.state not in ("holds", "false")]:
        request = "\n".join(
            [brief, "# Your assignment\n\nRepair or delete these claims, and add none.\n", *problems]
        )
        drafts = {path: content for path, content in written.files.items() if path.startswith("claims/")}
        repaired = writer.write(runs, f"{name}-repair", request, given | drafts)
        judged = judge.judge(claims := claims_in(repaired.files), corpus.by_path, jobs)
    else:
        claims = claims_in(written.files)
    if not finished:
        warn(f"the assistant did not finish. To see why: orchestrate replay {written.run.path}")
    usable = [
        claim for claim, one in zip(claims, judged, strict=True) if one.state not in ("invalid", "gone")
    ]
    folder.add_batch(usable, batch if finished else ())
