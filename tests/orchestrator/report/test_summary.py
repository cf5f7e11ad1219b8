import io

import pytest
from markdown_it import MarkdownIt
from rich.console import Console

from assistants.transcript import Tokens
from contexts.attachment import Attachment
from orchestrator.analysis.dataset import SCRIPT_STAND_IN_NOTICE, dataset_of
from orchestrator.report.markdown import as_markdown
from orchestrator.report.sheet import ReportTable, show
from orchestrator.report.summary import print_summary, summary_blocks
from orchestrator.spend import STAND_IN_NOTICE
from orchestrator.store.records import Measure
from orchestrator.study import Study
from tests.staged import outcome, stage_run

SCORES = {"import": 1, "run": 1, "judge": None, "deploy": 0.5, "api": 1, "behaviour": 1}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    spent = {"tokens": Tokens(input=12_000), "cost_usd": 0.02}
    trials = [
        outcome("llms-txt-optimized", "router", scores=SCORES, context_used=True, **spent),
        outcome("llms-txt-optimized", "agent", passed=False, context_used=False, **spent),
        outcome(
            "vectorstore", "router", status="context_error", detail="it \x1b[2J[red]died", context_used=False
        ),
        outcome("vectorstore", "agent", passed=None, scores={"run": Measure(error="no sandbox")}),
        outcome("llms-full", "router", context_share=0.62),
    ]
    given = {"llms-full": Attachment(pages=("a.md",)), "vectorstore": Attachment(pages=("a.md", "b.md"))}
    attachments = {(name, "langgraph"): attachment for name, attachment in given.items()}
    return stage_run(tmp_path_factory.mktemp("summary") / "run", trials, attachments=attachments)


def test_the_closing_table(run, capsys):
    print_summary(run)
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    for expected in [
        "Claude Code with a rewritten llms.txt 2/2 1/2 0.5/0.5 1/1 1/1 50%",
        "Claude Code with a rewritten llms.txt 2 2 0 50% – 12k – $0.020",
        "Claude Code with vector search – – – – – no data",
        "Claude Code with vector search 2 0 2 – – – – –",
        "set-up never called unavailable",
        "Claude Code with a rewritten llms.txt 1 0",
        "Claude Code with vector search 0 1",
        r"claude-code_vectorstore/router/1 context unavailable: it \x1b[2J[red]died",
        "claude-code_vectorstore/agent/1 run was not scored: no sandbox",
        "Note: Claude Code with llms-full.txt: only 62% of the stuffed text reached the model.",
        STAND_IN_NOTICE,
    ]:
        assert expected in lines
    assert "did not hold the same pages of langgraph (llms-full 1, vectorstore 2," in " ".join(lines)


def test_no_name_or_figure_is_cut_at_80_columns(run):
    file = io.StringIO()
    show(
        summary_blocks(dataset_of(run)), Console(file=file, width=80, force_terminal=True, color_system=None)
    )
    assert max(map(len, file.getvalue().splitlines())) <= 80
    assert {"rewritten", "0.5/0.5", "$0.020", "behaviour"} <= set(file.getvalue().split())
    assert "…" not in file.getvalue()


def test_a_program_that_called_no_model_is_not_labelled_as_the_stand_in(tmp_path, capsys):
    study = Study(assistants=[{"name": "me", "kind": "command"}])
    for name, tokens in (("silent", None), ("asking", Tokens(input=9))):
        print_summary(
            stage_run(
                tmp_path / name, [outcome("none", "router", assistant="me", tokens=tokens)], study=study
            )
        )
        assert ("stand-in" in capsys.readouterr().out) == bool(tokens)


def test_it_says_when_only_the_scripts_model_was_the_stand_in(tmp_path):
    def notices(model):
        trial = outcome("none", "router", model="real", scoring={"script_model": model})
        return dataset_of(stage_run(tmp_path / model, [trial])).notices

    assert (notices("stand-in"), notices("real")) == ((SCRIPT_STAND_IN_NOTICE,), ())


@pytest.mark.parametrize(
    "text", ["a|b", "<img src=x>", "[a](b)", "`a` *b* _c_ ~~d~~", "a_b \\", "# a", "&amp;"]
)
def test_recorded_text_stays_text_in_markdown(text):
    tokens = MarkdownIt("gfm-like", {"linkify": False}).parse(
        as_markdown([ReportTable("t", ["h"], [[text]]), text])
    )
    inlines = [
        [(child.type, child.content) for child in token.children] for token in tokens if token.children
    ]
    assert inlines[-2:] == [[("text", text)]] * 2
