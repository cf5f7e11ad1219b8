"""report.html in a browser, on a run with errors, timeouts and trials that were not run."""

import shutil
from itertools import product

import pytest
from playwright.sync_api import expect, sync_playwright

from orchestrator.analysis.comparison import compare
from orchestrator.analysis.dataset import dataset_of
from orchestrator.diagnosis.causes import failures
from orchestrator.report.page.build import MOST_INLINE, page_files
from tests.fakes.browser import launch, serious_violations
from tests.fakes.results import dataset, results
from tests.fakes.troubled_run import MARKUP, troubled_run

pytestmark = pytest.mark.xdist_group("report page")
DESKTOP, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 700}
WRONG, RIGHT = "claude-code_vectorstore/cache/1", "claude-code_llms-txt/cache/1"
VIEWS = ("#overview", "#tasks", "#trials", f"#trial?id={WRONG}&with={RIGHT}")


@pytest.fixture(scope="module")
def tab():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield launch(playwright, program).new_page()


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return troubled_run(tmp_path_factory.mktemp("page") / "first")


def written(folder, comparison, run=None, most_inline=MOST_INLINE):
    for name, content in page_files(comparison, failures(run) if run else [], run, most_inline):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
    return folder / "report.html"


@pytest.fixture(scope="module")
def report(run):
    return written(run.path, compare(dataset_of(run)), run)


@pytest.fixture
def visit(tab, report):
    trouble = []

    def failed(error):
        trouble.append(error)

    def requested(request):
        if not request.url.startswith("file:"):
            trouble.append(request.url)

    def visit(address="", path=report, viewport=DESKTOP):
        tab.goto("about:blank")
        tab.set_viewport_size(viewport)
        tab.emulate_media(media="screen", color_scheme="light")
        tab.goto(path.as_uri() + address)
        return tab

    tab.on("pageerror", failed)
    tab.on("request", requested)
    yield visit
    tab.remove_listener("pageerror", failed)
    tab.remove_listener("request", requested)
    assert not trouble


def listed(page):
    return page.locator(".list tbody th")


def test_the_first_screen_answers_in_plain_words(visit):
    page = visit()
    for selector, text in [
        (".run", "langgraph 1.2.3"),
        (".run", "claude-sonnet-4-5 (Claude Code), gpt-5 (Codex)"),
        (
            "#unfinished",
            "9 of 40 trials (4 not run, 5 with an error). The run paused, because the budget of $5",
        ),
        ("#unfinished", "$4.95 spent"),
        (".cards div", "Do docs help?Yes: +85 points"),
        (
            ".cards div",
            "Claude Code with llms.txtIt passes 100%, at $0.125 a pass from a cold cache. It is tied",
        ),
        (".cards div", "What did the run cost?$4.95"),
        *((".first li", f"docs/{task}.md:2") for task in ("cache", "router", "tools")),
    ]:
        expect(page.locator(selector, has_text=text)).to_be_in_viewport(ratio=1)
    overview = page.locator("#overview-view").text_content()
    assert "claude-code_" not in overview and "total" not in overview and "Not measured:" not in overview
    expect(page.locator(".ranking tbody").first.locator("th")).to_have_text(
        [
            "Tied for place 1: these cannot be told apart",
            "Claude Code with llms.txt",
            "Claude Code with vector search",
        ]
    )


def test_each_filter_and_the_search_find_their_trials(visit):
    page = visit("#trials")
    for label, choice, count in [
        ("Set-up", "Codex with llms.txt", 10),
        ("Task", "cache", 4),
        ("Library", "langgraph", 40),
        ("Status", "Not run", 4),
        ("Cause", "ran out of time or turns, or crashed", 3),
        ("Page read", "router.md", 1),
    ]:
        control = page.get_by_role("combobox", name=label)
        control.select_option(label=choice)
        expect(listed(page)).to_have_count(count)
        control.select_option("")
    page.get_by_role("searchbox").fill("importerror OLDTOOLS")
    expect(listed(page)).to_have_text(["tools #1"] * 2)


def test_a_filter_a_sort_and_a_comparison_survive_reload_back_and_being_sent(visit):
    page = visit("#trials")
    page.get_by_role("combobox", name="Set-up").select_option("claude-code_vectorstore")
    page.get_by_role("searchbox").press_sequentially("wrong")
    for _ in range(2):
        page.get_by_role("button", name="cost").click()
    dearest_first = ["tools #1", "router #1", "cache #1"]
    page.reload()
    expect(listed(page)).to_have_text(dearest_first)
    expect(page.get_by_role("searchbox")).to_have_value("wrong")
    page.get_by_role("link", name="cache #1").click()
    page.get_by_label("Compare with").select_option(RIGHT)
    sent = page.url[page.url.index("#") :]
    page.go_back()
    expect(page.locator(".status")).to_have_text(["✗ Wrong code"])
    page.go_back()
    expect(listed(page)).to_have_text(dearest_first)
    expect(page.get_by_role("link", name="cache #1")).to_be_focused()
    for _ in range(3):
        page.go_back()
    expect(listed(page)).to_have_count(10)
    expect(visit(sent).locator(".status")).to_have_text(["✗ Wrong code", "✓ Passed"])


def test_an_address_that_names_nothing_says_so(visit):
    expect(visit("#trial?id=gone/1").locator("#trial-parts")).to_have_text('This run has no trial "gone/1".')
    page = visit("#trials?task=%E0gone&sort=constructor&rows=x")
    expect(page.get_by_role("status")).to_have_text("0 of 40 trials.")


def test_errors_and_pages_to_fix_link_to_their_trials(visit):
    page = visit()
    page.get_by_role("link", name="All 5 trials").click()
    expect(listed(page)).to_have_count(5)
    page.go_back()
    page.locator("#fix li", has_text="docs/router.md").get_by_role("link", name="1 failed trial").click()
    expect(listed(page)).to_have_text(["router #1"])
    page.go_back()
    expect(page.locator("#fix li").first).to_contain_text("confidence: ")
    page.get_by_role("link", name="Codex with llms.txt, agent #1").click()
    expect(page.locator(".verdict")).to_contain_text("overloaded")


def test_each_way_to_fail_has_its_own_mark_and_comes_first_in_the_trial(visit):
    page = visit("#tasks")
    for trial, mark, why in [
        (WRONG, "✗", "Wrong codeThe run check failed: ImportError: no name OldCacheCause: "),
        ("codex_llms-txt/retry/1", "◔", "ran out of time: still working after 600 s"),
        ("claude-code_none/memory/1", "↯", "crashed: exited with status 139"),
        ("codex_llms-txt/agent/1", "!", "does not count against the assistant"),
        ("codex_llms-txt/trace/1", "○", "Not runThe run stopped before this trial."),
    ]:
        cell = page.locator(f".grid a[href$='{trial}']")
        expect(cell).to_have_text(mark)
        cell.click()
        first = page.locator("#trial-parts .pane > *").first
        expect(first).to_contain_text(why)
        expect(first).to_be_in_viewport(ratio=1)
        page.go_back()
    expect(visit("#trials?cause=docs_wrong&status=timeout").get_by_role("status")).to_contain_text("0 of")


@pytest.mark.parametrize("most_inline", [MOST_INLINE, 0], ids=["self-contained", "files beside it"])
def test_two_trials_side_by_side_mark_what_differs(visit, run, most_inline, tmp_path):
    page = visit(VIEWS[-1], written(tmp_path, compare(dataset_of(run)), run, most_inline))
    assert (tmp_path / "report_files").exists() == (most_inline == 0)
    expect(page.locator("mark")).to_have_text(["from lib import OldCache", "from lib import NewCache"])
    expect(page.locator(".read li:has(.differs) a")).to_have_text(["cache.md"])
    marked = page.get_by_role("region", name="Scores").locator(":has(> .differs)")
    expect(marked).to_contain_text(["run: 0 of 1", "api: 0 of 1", "run: 1 of 1", "api: 1 of 1"])
    expect(marked).to_have_count(4)
    left, right = (line.bounding_box() for line in page.locator("mark").all())
    assert left["y"] == right["y"] and left["x"] + left["width"] <= right["x"]
    if most_inline == 0:
        shutil.rmtree(tmp_path / "report_files")
        page.reload()
        expect(page.locator("#trial-parts")).to_contain_text("not beside this page")
        expect(page.locator(".verdict").first).to_contain_text("ImportError")


def test_line_numbers_stay_true_in_a_shortened_file(visit):
    file = visit("#trial?id=claude-code_none/trace/1").locator(".file", has_text="table.py")
    expect(file.locator(".gap")).to_contain_text("characters are left out")
    lines = file.locator("[data-line]").evaluate_all("all => all.map(e => [e.dataset.line, e.textContent])")
    assert len(lines) < 5000 and lines[-1][0] == "5000"
    assert all(text == f"value_{number} = {number}\n" for number, text in lines)


def test_recorded_markup_stays_text(visit):
    page = visit()
    expect(page.locator("#errors")).to_contain_text(MARKUP)
    page = visit("#trial?id=claude-code_none/router/1")
    for text in (f"I read {MARKUP}", f"# caf\ufffd {MARKUP}", f"OldRouter{MARKUP}", "460,008 characters"):
        expect(page.locator("#trial-parts")).to_contain_text(text)
    assert page.evaluate("[window.ran, document.images.length]") == [None, 0]


def test_the_keyboard_reaches_a_trial_and_comes_back(visit):
    page = visit()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("heading", name="Task by task")).to_be_focused()
    for key in ("Tab", "ArrowDown", "ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("heading", name="cache: Claude Code with vector search")).to_be_focused()
    page.go_back()
    expect(page.locator(f".grid a[href$='{WRONG}']")).to_be_focused()


@pytest.fixture(scope="module")
def large_report(tmp_path_factory):
    pairs = (results(f"context-{number}", "+ - " * 150) for number in range(20))
    return written(tmp_path_factory.mktemp("large"), compare(dataset(*pairs)))


def test_the_grid_keeps_its_headers_in_view_at_300_tasks_and_20_pairs(visit, large_report):
    page = visit("#tasks", large_report, PHONE)
    page.locator(".grid a").last.scroll_into_view_if_needed()
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    for header in (page.locator(".grid thead th").last, page.locator(".grid tbody th").last):
        expect(header).to_be_in_viewport(ratio=0.9)
    expect(page.locator(".grid a").first).not_to_be_in_viewport()


def test_printing_unfolds_everything_and_cuts_nothing_off(visit, large_report):
    hidden = """[...document.querySelectorAll(".view:not([hidden]) *")].filter((e) =>
        e.matches("details:not([open])") || e.getBoundingClientRect().right > innerWidth + 1
        || (e.matches(".scroll, .frame") && e.scrollHeight > e.clientHeight + 1)).length"""
    for address, more, selector, count in [
        ("", {}, ".grid a:visible", 40),
        ("#trial?id=claude-code_none/router/1", {}, "#trial-parts .result pre:visible", 1),
        ("#trials?pair=claude-code_context-3", {"path": large_report}, ".list tbody tr", 300),
    ]:
        page = visit(address, viewport={"width": 700, "height": 900}, **more)
        page.emulate_media(media="print")
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
        assert (page.locator(selector).count(), page.evaluate(hidden)) == (count, 0)
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    page.emulate_media(media="screen")
    expect(listed(page)).to_have_count(50)
    page.get_by_role("button", name="Show more").click()
    expect(listed(page)).to_have_count(250)


@pytest.mark.parametrize(("address", "look"), list(product(VIEWS, [(DESKTOP, "light"), (PHONE, "dark")])))
def test_every_view_fits_the_screen_and_axe_finds_nothing_serious(visit, address, look):
    viewport, scheme = look
    page = visit(address, viewport=viewport)
    page.emulate_media(color_scheme=scheme)
    page.evaluate("document.querySelectorAll('details').forEach((each) => { each.open = true; })")
    assert page.evaluate("document.documentElement.scrollWidth") == viewport["width"]
    assert serious_violations(page) == []
