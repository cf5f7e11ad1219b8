import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistants.transcript import ToolResult
from contexts.attachment import Attachment, HttpServer, OwnServer
from contexts.corpus.pages import Corpus, Page
from orchestrator.analysis.comparison import compare
from orchestrator.analysis.dataset import dataset_of
from orchestrator.diagnosis.causes import failures
from orchestrator.diagnosis.findings import pages_to_fix
from orchestrator.diagnosis.mentions import Uses
from orchestrator.docs.fix.writer import _account
from orchestrator.report.findings import pages_table
from orchestrator.report.page.build import page_files
from orchestrator.store.records import Failure, Measure, Misuse
from tests.staged import outcome, stage_run

TEXTS = {
    "old.md": "# Tools\n\n```python\nfrom lib.graph import (\n    Graph,\n    ToolBox,\n)\n```\n",
    "tools.md": "# Tools\n\nUse it so:\n\n```python\nfrom lib.prebuilt import ToolNode\n```\n",
    "warning.md": "No `lib.graph.ToolBox`.\n\n```py\n# from lib.graph import ToolBox\nimport lib\n```\n",
    "frames.md": "```py\nimport lib as l\n```\n\n```py\ndf = l.read('a', sep=';')\ndf.groupby('a')\n```\n",
    "compiled.md": "```python\nfrom lib import Graph\napp = Graph().compile()\napp.invoke({})\n```\n",
    "models.md": "Once 'old-1'.\n\n```py\n# Chat('old-1')\nChat('old-1.5')\nChat('maker:old-1')\n```\n",
}
PAGES = [Page(path=path, title=path, text=text, source=f"docs/{path}") for path, text in TEXTS.items()]
PAGES[0] = PAGES[0].model_copy(update={"origins": ((1, "docs/old.md", 1), (4, "snippets/tools.py", 10))})
SEARCH = (OwnServer(name="docs", kind="search"),)
ATTACHMENTS = {
    "none": Attachment(),
    "search": Attachment(servers=SEARCH, pages=tuple(TEXTS)),
    "partial": Attachment(servers=SEARCH, pages=("warning.md",)),
    "stuffed": Attachment(stuffed="".join(TEXTS.values()), pages=tuple(TEXTS)),
    "outside": Attachment(servers=(HttpServer(name="theirs", url="http://127.0.0.1:1"),)),
}
TOOLBOX = Misuse(symbol="lib.graph.ToolBox", kind="name", line=1, nearest="lib.prebuilt.ToolNode")
NEEDS = {"needed_symbols": ["lib.prebuilt.ToolNode"]}


def failed(context="search", read=(), misuse=TOOLBOX, code="from lib.graph import ToolBox\n", **more):
    scoring = {
        "misuses": [misuse] if misuse else [],
        **more.pop("scoring", NEEDS if misuse == TOOLBOX else {}),
    }
    fields = {"context_used": True, "files": {"x.py": code.encode()}, "pages_read": read, **more}
    return context, {"passed": False, "scoring": scoring, **fields}


def wrong(symbol, kind, line):
    return Misuse(symbol=symbol, kind=kind, line=line, file="x.py")


def refused(message, **more):
    return failed(misuse=None, scoring=NEEDS, scores={"run": Measure(value=0, evidence=message)}, **more)


CASES = {
    "copied-a-retired-model": (
        refused("NotFoundError: 404 model: old-1 (retired on 2025-10-28)", read=["models.md"]),
        ("docs_wrong", "old-1", "docs/models.md", 6),
    ),
    "copied-a-model-that-openai-lacks": (
        refused("Error code: 404 - {'message': 'The model `old-1.5` does not exist'}", read=["models.md"]),
        ("docs_wrong", "old-1.5", "docs/models.md", 5),
    ),
    "a-retired-model-from-memory-blames-no-page": (
        refused("404 model: old-1"),
        ("unknown", None, None, None),
    ),
    "copied-import": (failed(read=["old.md"]), ("docs_wrong", "lib.graph.ToolBox", "snippets/tools.py", 12)),
    "stuffed-pages-are-read": (
        failed("stuffed"),
        ("docs_wrong", "lib.graph.ToolBox", "snippets/tools.py", 12),
    ),
    "copied-method": (
        failed(
            read=["frames.md"],
            misuse=wrong("lib.frame.Frame.groupby", "attribute", 2),
            code="from lib import read\nread('b').groupby('c')\n",
        ),
        ("docs_wrong", "lib.frame.Frame.groupby", "docs/frames.md", 7),
    ),
    "copied-keyword": (
        failed(read=["frames.md"], misuse=wrong("lib.read(sep=)", "keyword", 1)),
        ("docs_wrong", "lib.read(sep=)", "docs/frames.md", 6),
    ),
    "same-method-on-another-type": (
        failed(
            read=["compiled.md"],
            misuse=wrong("lib.Graph.invoke", "attribute", 3),
            code="from lib import Graph\napp = Graph()\napp.invoke({})\n",
        ),
        ("unknown", None, None, None),
    ),
    "prose-and-comments-show-nothing-wrong": (
        failed(read=["warning.md"]),
        ("not_retrieved", "lib.prebuilt.ToolNode", "docs/tools.md", 6),
    ),
    "another-part-of-the-page-was-returned": (
        failed(read=["old.md", "tools.md"], events=[ToolResult(id="1", text="# Tools")]),
        ("not_retrieved", "lib.prebuilt.ToolNode", "docs/tools.md", 6),
    ),
    "read-and-misused": (
        failed(read=["tools.md"]),
        ("read_but_misused", "lib.prebuilt.ToolNode", "docs/tools.md", 6),
    ),
    "not-in-this-context": (
        failed("partial"),
        ("not_in_context", "lib.prebuilt.ToolNode", "docs/tools.md", 6),
    ),
    "in-no-page": (
        failed(misuse=None, scoring={"missing_symbols": ["lib.Command"]}),
        ("undocumented", "lib.Command", None, None),
    ),
    "any-of-several-would-do": (
        failed(misuse=None, scoring={"missing_symbols": ["lib.Command or lib.prebuilt.ToolNode"]}),
        ("not_retrieved", "lib.prebuilt.ToolNode", "docs/tools.md", 6),
    ),
    "the-reference-needs-it": (
        failed(misuse=None, scoring=NEEDS),
        ("not_retrieved", "lib.prebuilt.ToolNode", "docs/tools.md", 6),
    ),
    "another-way-is-no-misuse": (
        failed(read=["tools.md"], misuse=None, scoring=NEEDS),
        ("unknown", None, None, None),
    ),
    "wrote-nothing": (
        failed(misuse=None, scoring=NEEDS, code="", status="timeout"),
        ("stopped", None, None, None),
    ),
    "a-crash-blames-no-page": (failed(read=["old.md"], status="crashed"), ("stopped", None, None, None)),
    "a-script-that-hangs-blames-no-page": (
        refused("The script did not end within 60 s.", read=["old.md"]),
        ("stopped", None, None, None),
    ),
    "a-near-name-is-only-a-guess": (failed(scoring={}), ("unknown", None, None, None)),
    "never-used": (failed(context_used=False), ("never_used", None, None, None)),
    "no-docs": (failed("none", context_used=None), ("no_context", None, None, None)),
    "outside-server": (failed("outside"), ("unknown", None, None, None)),
}


@pytest.fixture(scope="module")
def explained(tmp_path_factory):
    trials = [outcome(context, task, **fields) for task, ((context, fields), _) in CASES.items()]
    trials += [outcome("search", "passes"), outcome("search", "errs", passed=False, status="infra_error")]
    trials += [outcome("search", "the-reference-needs-it", 2, pages_read=["tools.md"])]
    corpus = Corpus(title="lib", source="docs", pages=PAGES)
    given = {(name, "langgraph"): attachment for name, attachment in ATTACHMENTS.items()}
    return failures(
        stage_run(tmp_path_factory.mktemp("causes") / "run", trials, corpus=corpus, attachments=given)
    )


@pytest.mark.parametrize("case", CASES)
def test_a_failure_gets_the_cause_that_its_record_supports(explained, case):
    [[found]] = [failure.findings for failure in explained if failure.result.task == case]
    assert (found.cause, found.symbol, found.source, found.line) == CASES[case][1]


def test_passes_and_errors_have_no_cause(explained):
    assert {failure.result.task for failure in explained} == set(CASES)


def test_pages_are_ranked_by_confidence_then_by_the_failures_that_they_account_for(explained):
    ranked = [(fix.page, len(fix.trials)) for fix in pages_to_fix(explained)]
    assert ranked == [("models.md", 2), ("tools.md", 5), ("frames.md", 2), ("old.md", 2), (None, 1)]


def test_each_problem_of_a_page_has_its_line(explained):
    assert [
        "docs/models.md:5",
        "Shows the model old-1.5, which is retired or unknown. Name a current one.\n"
        "docs/models.md:6: Shows the model old-1, which is retired or unknown. Name a current one.",
        "high",
        "2",
    ] in pages_table(pages_to_fix(explained)).rows


def test_the_report_opens_with_the_page_to_fix_even_if_a_transcript_is_damaged(tmp_path):
    context, fields = failed(read=["old.md"])
    corpus, given = Corpus(title="lib", source="docs", pages=PAGES), ATTACHMENTS[context]
    trials = [outcome(context, "t", **fields)]
    run = stage_run(tmp_path / "run", trials, corpus=corpus, attachments={(context, "langgraph"): given})
    run.trial_file("claude-code_search/t/1", "transcript.jsonl").write_text("{\n")
    page = dict(page_files(compare(dataset_of(run)), failures(run), run))["report.html"].decode()
    assert '<a href="#fix">snippets/tools.py:12</a>. Shows lib.graph.ToolBox' in page


def test_the_writer_of_edits_is_told_the_cause_but_not_what_a_hidden_check_expected(tmp_path):
    check = Failure(check="test_x.py::test_total", type="AssertionError", message="assert 4 == 48213")
    context, fields = failed(read=["old.md"], scores={"behaviour": Measure(value=0, failure=check)})
    corpus, given = Corpus(title="lib", source="docs", pages=PAGES), ATTACHMENTS[context]
    trials = [outcome(context, "prompt-chaining", **fields)]
    run = stage_run(tmp_path / "run", trials, corpus=corpus, attachments={(context, "langgraph"): given})
    [failure] = failures(run)

    assert "48213" in failure.findings[0].error
    assert "Shows lib.graph.ToolBox" in _account(run, failure)
    assert "48213" not in _account(run, failure)


def test_an_example_with_parts_left_out_still_shows_its_imports():
    uses = Uses()
    uses.read("def broken(:\n  <your code>\nfrom lib import (\n  Old,\n)\n", 10)
    assert ("lib.Old", 13) in uses.found


@given(
    st.lists(st.sampled_from(["import a.b", "from a import c", "x = a.b(", ")", "x.y(**k)", "\0", "  c.d"]))
)
def test_any_code_gives_lines_within_it(lines):
    uses = Uses()
    uses.read("\n".join(lines))
    assert all(path.startswith("a") and 1 <= line <= len(lines) for path, line in uses.found)
