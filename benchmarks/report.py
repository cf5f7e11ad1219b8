"""How long the report of a large run takes to build, to show its first screen, and to answer a filter.

    ./dev python -m benchmarks.report [FOLDER]

The run is made up: 16 pairs × 84 tasks × 3 repetitions, each with a transcript of about 30 kB. It is kept
in FOLDER for the next time. The build is also given as a ratio to only reading the same records, and the
first screen as a ratio to a page of one line. CPU time is that of all the browser's processes together.
"""

import os
import random
import shutil
import statistics
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

from playwright.sync_api import sync_playwright

from assistants.transcript import FileChange, Message, Thinking, Tokens, ToolCall, ToolResult
from contexts.attachment import Attachment, OwnServer
from contexts.corpus.pages import Corpus, Page
from orchestrator.report.files import write_reports
from orchestrator.store.records import Misuse
from orchestrator.store.run_folder import RunFolder
from orchestrator.store.writer import writing
from orchestrator.study import Study
from tests.fakes.browser import launch
from tests.staged import outcome, stage_run

ASSISTANTS = ("claude-code", "codex", "gemini", "cursor")
CONTEXTS = ("none", "vectorstore", "llms-txt", "llms-txt-optimized", "llms-full", "agents-md")
PAGES = 100
TRIES = 5
FIRST_PAINT = """new Promise((resolve) => new PerformanceObserver((seen) => {
    for (const entry of seen.getEntriesByName("first-contentful-paint")) resolve(entry.startTime);
}).observe({type: "paint", buffered: true}))"""
WATCH_RANKING = """new MutationObserver((_, observer) => {
    if (!document.querySelector("#ranking h3")) return;
    window.rankingParsed = performance.now();
    observer.disconnect();
}).observe(document, {childList: true, subtree: true})"""
PAINTED_AFTER = """async () => {
    const began = performance.now();
    ACTION;
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - began;
}"""
SET = """const control = document.querySelector("#trials-view [name={}]"); control.value = "{}";
    control.dispatchEvent(new Event("input", {{bubbles: true}}))"""
GO = 'location.hash = "{}"; await new Promise((done) => addEventListener("hashchange", done))'
ACTIONS = {
    "opening the list": GO.format("trials"),
    "a sort": 'document.querySelector("[data-sort=why] button").click()',
    "a search": SET.format("q", "check failed"),
    "a filter by status": SET.format("status", "wrong"),
    "a filter by page read": SET.format("read", "7.md"),
    "opening the grid": GO.format("tasks"),
}


def made_up_run(path: Path, assistants: int, contexts: int, tasks: int, reps: int) -> RunFolder:
    chance = random.Random(0)
    prose = "Build a graph of steps, and pass the state from each to the next.\n" * 100
    texts = [f"```python\nfrom lib import Old{n}\n```\n\nSee `New{n}`.\n\n{prose}" for n in range(PAGES)]
    pages = [Page(path=f"{n}.md", title="Guide", text=t, source=f"guide/{n}.md") for n, t in enumerate(texts)]
    corpus = Corpus(title="lib", source="docs", pages=tuple(pages))
    served = Attachment(servers=(OwnServer(name="docs", kind="search"),), pages=tuple(corpus.by_path))
    given = {(name, "langgraph"): Attachment() if name == "none" else served for name in CONTEXTS[:contexts]}
    plan = product(range(assistants), range(contexts), range(tasks), range(1, reps + 1))
    trials = [_trial(chance, pages, *planned) for planned in plan]
    return stage_run(
        path, trials, corpus=corpus, attachments=given, study=Study(contexts=CONTEXTS[:contexts])
    )


def _trial(chance: random.Random, pages: list[Page], assistant: int, context: int, task: int, rep: int):
    passed = chance.random() < 0.5 + 0.11 * context - 0.07 * assistant - 0.1 * (task % 4)
    read, code = [pages[task], *chance.sample(pages, 3)], f"from lib import Old{task}\n" + "print(1)\n" * 60
    events = [Message(role="user", text="Write a workflow."), Thinking(text="The docs will know.")]
    for page in read:
        events.append(ToolCall(id="1", name="fetch_docs", server="docs", arguments={"url": page.path}))
        events.append(ToolResult(id="1", text=page.text))
    cost = (0.02 + 0.03 * context**1.5) * (1 + assistant) * chance.uniform(0.8, 1.2)
    misuse = Misuse(symbol=f"lib.Old{task}", kind="name", line=1, nearest=f"New{task}")
    return outcome(
        CONTEXTS[context],
        f"task-{task:02}",
        rep,
        assistant=ASSISTANTS[assistant],
        passed=passed,
        status="infra_error" if chance.random() < 0.01 else "completed",
        scores={"import": 1, "run": passed, "judge": passed * 0.8, "deploy": 0.5, "api": passed},
        scoring={"misuses": () if passed else (misuse,)},
        files={"solution.py": code.encode()},
        events=[*events, FileChange(path="solution.py", diff="+" + code.replace("\n", "\n+"))],
        library_class=("niche", "churned", "control")[task % 3],
        pages_read=[page.path for page in read] if context else [],
        context_used=chance.random() < 0.9 if context else None,
        tokens=Tokens(input=int(cost * 1e5), output=900),
        cost_usd=cost * 0.7,
        cold_cost_usd=cost,
        seconds=chance.uniform(20, 60),
    )


def main(folder: Path) -> None:
    run = RunFolder(folder) if folder.exists() else made_up_run(folder, 4, 4, 84, 3)
    began = time.perf_counter()
    results = run.results()
    run.files_of(results)
    for result in results:
        run.transcript(result.trial)
    read, processor = time.perf_counter(), time.process_time()
    with writing(run) as writer:
        report = write_reports(writer)
    built, processor = time.perf_counter() - read, time.process_time() - processor
    print(f"{len(results)} trials: built in {built:.1f} s ({processor:.1f} s of CPU)")
    print(f"{built / (read - began):.1f} times as long as only reading the records")
    with sync_playwright() as playwright:
        in_browser(launch(playwright, shutil.which("chromium")), report)


def in_browser(browser, report: Path) -> None:
    session = browser.new_browser_cdp_session()

    def cpu() -> float:
        return 1000 * sum(
            each["cpuTime"] for each in session.send("SystemInfo.getProcessInfo")["processInfo"]
        )

    def first_screen(page, path: Path) -> tuple[float, float]:
        before = cpu()
        page.goto(path.absolute().as_uri(), wait_until="commit")
        painted = page.evaluate(FIRST_PAINT)
        used = cpu() - before
        # The first paint might come before the ranking is parsed, so the later of the two counts.
        return max(painted, page.evaluate("window.rankingParsed ?? 0")), used

    (small := report.with_name("one-line.html")).write_text("<p>One line.")
    times: dict[str, list[tuple[float, float]]] = {}
    for _ in range(TRIES):
        page = browser.new_page()
        page.add_init_script(WATCH_RANKING)
        times.setdefault("a page of one line", []).append(first_screen(page, small))
        before = cpu()
        times.setdefault("the first screen", []).append(first_screen(page, report))
        page.wait_for_load_state()
        times.setdefault("all loaded", []).append((page.evaluate("performance.now()"), cpu() - before))
        for name, action in ACTIONS.items():
            before = cpu()
            took = page.evaluate(PAINTED_AFTER.replace("ACTION", action))
            times.setdefault(name, []).append((took, cpu() - before))
            assert page.locator(".list tbody tr").count()
        page.close()
    load = f"load {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores"
    print(f"{report.stat().st_size / 1e6:.1f} MB, {load}. Medians of {TRIES} tries, and the slowest:")
    medians = {name: statistics.median(wall for wall, _ in tries) for name, tries in times.items()}
    for name, tries in times.items():
        used = statistics.median(used for _, used in tries)
        print(f"{name:>22}: {medians[name]:5.0f} ms ({max(tries)[0]:.0f}), {used:.0f} ms of CPU")
    ratio = medians["the first screen"] / medians["a page of one line"]
    print(f"The first screen takes {ratio:.1f} times as long as a page of one line")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else f"{scratch}/run"))
