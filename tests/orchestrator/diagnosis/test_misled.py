"""Faults of meaning, which raise nothing: what the record alone says about them."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from assistants.transcript import ToolResult
from contexts.attachment import Attachment, OwnServer
from contexts.corpus.pages import Corpus, Page
from orchestrator.analysis.comparison import compare
from orchestrator.analysis.dataset import dataset_of
from orchestrator.diagnosis.causes import failures
from orchestrator.diagnosis.findings import pages_to_fix
from orchestrator.diagnosis.passages import passages_of, sections_of, without
from orchestrator.report.comparison_json import comparison_json
from orchestrator.report.files import report_files
from orchestrator.report.sheet import as_text
from orchestrator.report.summary import summary_blocks
from orchestrator.store.records import Failure, Measure
from orchestrator.study import Study
from tests.staged import outcome, stage_run

TEXTS = {
    "rows.md": "# Rows\n\nA table has rows.\n\n## Deleting\n\n`delete` takes the rows' children\n"
    "with it, as `cascade` is on by default.\n\n```python\ntable.insert(row)\n```\n",
    "CHANGELOG.md": "# 2.0\n\n- `delete` has `cascade`.\n- Added `Table.upsert`.\n",
    "tables.md": "# Tables\n\nA `Table` is made by name.\n",
}
PAGES = [Page(path=path, title=path, text=text, source=path) for path, text in TEXTS.items()]
WRONG = Measure(value=0, failure=Failure(check="test_gone", type="AssertionError", message="2 == 0"))
READ = {"pages_read": ["rows.md", "CHANGELOG.md"], "context_used": True}


def failing(context, task, **more):
    files = {"s.py": b"import lib\ntable.delete(row)\n"}
    return outcome(context, task, passed=False, scores={"behaviour": WRONG}, files=files, **READ | more)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    rebuilt = {"scores": {"api": 0, "behaviour": 1}, "scoring": {"missing_symbols": ["lib.Table.upsert"]}}
    trials = [
        outcome("none", "misled", files={"s.py": b"import lib\ntable.delete(row, cascade=True)\n"}),
        failing("search", "misled"),
        failing("other", "misled"),
        outcome("none", "in-part", files={"s.py": b"table.delete(row, cascade=True)\n"}),
        failing("search", "in-part", events=[ToolResult(id="1", text="A table has rows.")]),
        failing("none", "unfair"),
        failing("search", "unfair", scoring={"needed_symbols": ["lib.Table"]}),
        outcome("search", "rebuilt", passed=False, **rebuilt, **READ),
    ]
    search = Attachment(servers=(OwnServer(name="docs", kind="search"),), pages=tuple(TEXTS))
    given = {"none": Attachment(), "search": search, "other": search}
    return stage_run(
        tmp_path_factory.mktemp("misled") / "run",
        [(record.model_copy(update={"model": "m"}), *rest) for record, *rest in trials],
        corpus=Corpus(title="lib", source="v2", pages=PAGES),
        attachments={(name, "langgraph"): attachment for name, attachment in given.items()},
        study=Study(contexts=["none", "search", {"name": "other", "docs": "v2"}]),
    )


def of(run, task):
    return next(one for one in failures(run) if one.result.trial == f"claude-code_search/{task}/1")


def test_a_misled_trial_gets_the_passage_about_where_its_code_differs(run):
    failure = of(run, "misled")
    lead = failure.findings[0]
    assert (lead.cause, lead.source, lead.line, lead.end_line) == ("misled", "rows.md", 7, 8)
    assert lead.error == "test_gone: AssertionError: 2 == 0"
    assert failure.misled.diff == ("- table.delete(row)", "+ table.delete(row, cascade=True)")


def test_a_passage_that_the_search_did_not_return_is_no_lead(run):
    assert [(lead.cause, lead.page) for lead in of(run, "in-part").findings] == [("misled", None)]


def test_where_every_set_up_fails_alike_no_page_is_blamed(run):
    assert [(one.cause, one.page) for one in of(run, "unfair").findings] == [("task_suspect", None)]


def test_a_feature_that_only_the_changelog_has_is_undocumented(run):
    [found] = of(run, "rebuilt").findings
    assert (found.cause, found.symbol) == ("undocumented", "lib.Table.upsert")
    assert found.page in ("rows.md", "tables.md")


def test_the_pages_of_different_docs_are_kept_apart(run):
    rows = [fix.findings[0] for fix in pages_to_fix(failures(run))]
    assert sorted(row.docs for row in rows if row.cause == "misled") == ["", "v2"]
    assert "CHANGELOG.md" not in [row.page for row in rows]


def test_every_report_quotes_the_passage_and_names_the_rebuilt_feature(run):
    comparison, failed = compare(dataset_of(run)), failures(run)
    files = report_files(comparison, failed, run, False)
    summary, page = (next(files)[1].decode() for _ in range(2))
    for text in (summary, page, as_text(summary_blocks(comparison.data, failed))):
        assert "is on by default" in " ".join(text.split())
        assert "Works, but rebuilt a feature that the library has" in text
        assert "lib.Table.upsert" in text
    assert '"status":"rebuilt"' in page
    document = json.loads(comparison_json(comparison, failed))
    assert [one["rebuilt"] for one in document["failures"] if one["rebuilt"]] == [["lib.Table.upsert"]]
    assert all(one["error"] for one in document["failures"] if not one["rebuilt"])


@given(st.lists(st.sampled_from(["", "text", "# Head", "- item", "```py", "```", "| a |", "more\r"])))
def test_passages_and_sections_are_the_lines_that_they_name_and_never_overlap(lines):
    page = Page(path="p", title="T", text="\n".join([*lines, "end"]), source="p")
    shown = page.text.replace("\r\n", "\n").split("\n")
    for found in (passages_of(page), list(sections_of(page))):
        numbers = [n for one in found for n in range(one.first, one.last + 1)]
        assert numbers == sorted(set(numbers))
        assert all(one.text == "\n".join(shown[one.first - 1 : one.last]) for one in found)
        assert not {"text", "item", "end"} & set(without(page, found).split())
