import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from assistants.transcript import FileChange, Message, Tokens, ToolCall, ToolResult
from orchestrator.analysis.causes import failures
from orchestrator.analysis.comparison import compare
from orchestrator.analysis.dataset import dataset_of
from orchestrator.report.page.build import MOST_INLINE, page_files
from orchestrator.report.page.scatter import scatter
from orchestrator.store.records import Measure
from tests.fakes.browser import launch
from tests.fakes.results import dataset, results
from tests.staged import outcome, stage_run

MARKUP = "</script><!--<script>window.ran=1</script><img src=x onerror='window.ran=1'>"


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield launch(playwright, program)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    events = [
        Message(role="assistant", text=f"I read {MARKUP}"),
        ToolCall(id="1", name=MARKUP, arguments={"query": MARKUP}),
        ToolResult(id="1", text="start" + "x" * 500_000 + "end"),
        FileChange(path="router.py", diff=f"+{MARKUP}"),
    ]
    files = {"router.py": f"# caf\xe9 {MARKUP}".encode("latin-1"), "blob": b"\0\1"}
    scores = {"run": Measure(value=0, evidence=f"Traceback {MARKUP}")}
    trials = [
        outcome("docs", "agent", tokens=Tokens(input=9000)),
        outcome("docs", "router", events=[Message(role="assistant", text="All is well.")]),
        outcome("none", "agent", status="infra_error", detail=MARKUP),
        outcome("none", "router", passed=False, events=events, files=files, scores=scores),
    ]
    return stage_run(tmp_path_factory.mktemp("page") / "run", trials)


@pytest.fixture
def visit(browser, run, tmp_path):
    pages, trouble = [], []

    def visit(most_inline=MOST_INLINE, **settings):
        for name, content in page_files(compare(dataset_of(run)), failures(run), run, most_inline):
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(content)
        pages.append(page := browser.new_page(**settings))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("request", lambda sent: sent.url.startswith(tmp_path.as_uri()) or trouble.append(sent.url))
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield visit
    for page in pages:
        page.close()
    assert not trouble


@pytest.mark.parametrize("most_inline", [MOST_INLINE, 0], ids=["self-contained", "files beside it"])
def test_a_cell_opens_its_transcript_and_two_compare(visit, most_inline, tmp_path):
    page = visit(most_inline)
    assert (tmp_path / "report_files").exists() == (most_inline == 0)
    page.get_by_role("button", name="0/1").click()
    page.get_by_label("Compare with").select_option("claude-code_docs/router/1")
    first, second = page.get_by_label("First trial"), page.get_by_label("Second trial")
    expect(second).to_contain_text("All is well.")
    expect(first).to_contain_text("I read")
    expect(first).to_contain_text("460,008 characters are left out")
    left, right = first.bounding_box(), second.bounding_box()
    assert left["y"] == right["y"] and left["x"] + left["width"] <= right["x"] + 1


def test_recorded_markup_stays_text(visit):
    page = visit()
    expect(page.locator("#figures")).to_contain_text(MARKUP)
    page.get_by_role("button", name="0/1").click()
    for view, text in [("Transcript", "I read"), ("Code", "# caf\ufffd"), ("Evidence", "Traceback")]:
        page.get_by_role("button", name=view).click()
        expect(page.get_by_label("First trial")).to_contain_text(f"{text} {MARKUP}")
        assert page.evaluate("[window.ran, document.images.length]") == [None, 0]


def test_the_keyboard_reaches_a_trial_and_comes_back(visit):
    page = visit()
    page.locator(".grid [tabindex='0']").focus()
    for key in ("ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("dialog")).to_contain_text("I read")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="0/1")).to_be_focused()


def test_a_page_that_was_sent_without_its_files_says_so(visit, tmp_path):
    page = visit(0)
    shutil.rmtree(tmp_path / "report_files")
    page.get_by_role("button", name="0/1").click()
    expect(page.get_by_role("dialog")).to_contain_text("not beside this page")


def test_on_a_dark_phone_the_notice_and_the_verdict_come_first(visit):
    page = visit(viewport={"width": 360, "height": 700}, color_scheme="dark")
    expect(page.get_by_text("The model was the stand-in")).to_be_in_viewport()
    expect(page.get_by_role("heading", level=1)).to_be_in_viewport()
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 24, 29)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_the_plot_marks_the_pairs_that_nothing_beats():
    costs = {"best": ("+ +", 1.0), "wasteful": ("+ -", 3.0), "cheap": ("- -", 0.1)}
    plot = scatter(compare(dataset(*(results(n, marks, cold_cost_usd=c) for n, (marks, c) in costs.items()))))
    dots = sorted(plot.dots, key=lambda dot: dot.x)
    assert [(dot.labels, dot.y, dot.efficient) for dot in dots] == [
        (["C"], 0, True),
        (["A"], 1, True),
        (["B"], 0.5, False),
    ]
    assert dots[0].x > 0 and dots[-1].x < 1
