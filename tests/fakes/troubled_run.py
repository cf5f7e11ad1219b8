"""A run whose trials end in every way: passes, wrong code, timeouts, a crash, errors and a spent budget."""

import shutil
from datetime import UTC, datetime

from assistants.transcript import FileChange, Message, Tokens, ToolCall, ToolResult
from contexts.attachment import Attachment, OwnServer
from contexts.corpus.pages import Corpus, Page
from orchestrator.spend import Spend
from orchestrator.store.records import Measure, Misuse
from orchestrator.store.writer import writing
from orchestrator.study import Study
from tests.staged import outcome, stage_run

MARKUP = "</script><!--<script>window.ran=1</script><img src=x onerror='window.ran=1'>"
TASKS = ("agent", "batch", "cache", "graph", "memory", "retry", "router", "stream", "tools", "trace")
# A sign for each task: + passed, - wrong code, T timeout, C crash, E error, N not run.
OUTCOMES = {
    ("claude-code", "llms-txt"): "++++++++++",
    ("claude-code", "vectorstore"): "++-+++-+-E",
    ("claude-code", "none"): "--T-C-----",
    ("codex", "llms-txt"): "EEEE+TNNNN",
}
STATUS = {"T": "timeout", "C": "crashed", "E": "infra_error"}
DETAIL = {"T": "still working after 600 s", "C": "exited with status 139", "E": f"overloaded {MARKUP}"}
PAGES = {f"{t}.md": f"```python\nfrom lib import Old{t.title()}\n```" for t in (*TASKS, "index")}
LONG_FILE = "".join(f"value_{line} = {line}\n" for line in range(1, 5001))


def troubled_run(path):
    pages = [Page(path=name, title=name, text=text, source=f"docs/{name}") for name, text in PAGES.items()]
    corpus = Corpus(title="lib", source="docs", pages=tuple(pages))
    served = Attachment(servers=(OwnServer(name="docs", kind="search"),), pages=tuple(corpus.by_path))
    given = {(c, "langgraph"): Attachment() if c == "none" else served for _, c in OUTCOMES}
    planned = [(*pair, *each) for pair, signs in OUTCOMES.items() for each in zip(TASKS, signs, strict=True)]
    trials = [_trial(*each) for each in planned]
    study = Study(budget=5, contexts=["none", "llms-txt", "vectorstore"])
    run = stage_run(path, trials, corpus=corpus, attachments=given, study=study, version="1.2.3")
    for assistant, context, task, sign in planned:
        if sign == "N":
            shutil.rmtree(run.trial_path(f"{assistant}_{context}/{task}/1"))
    paid = Spend(
        time=datetime.now(UTC), purpose="assistant", trial=None, model="m", tokens=Tokens(), cost_usd=4.95
    )
    (path / "spend.jsonl").write_text(paid.model_dump_json() + "\n")
    with writing(run) as writer:
        writer.update_paused("the budget of $5 will not pay for another trial ($4.95 spent)")
    return run


def _trial(assistant, context, task, sign):
    passed, name = sign == "+", f"{'New' if sign == '+' else 'Old'}{task.title()}"
    code = f"import sys\nfrom lib import {name}\n\nprint(sys.argv)\n"
    error = f'Traceback (most recent call last):\n  File "main.py", line 2\nImportError: no name {name}'
    read = [] if context == "none" else ["index.md"] if passed else ["index.md", f"{task}.md"]
    events = [Message(role="user", text=f"Write the {task}.")]
    for page in read:
        events += [
            ToolCall(id="1", name="fetch", arguments={"page": page}),
            ToolResult(id="1", text=PAGES[page]),
        ]
    events.append(FileChange(path="main.py", diff="+" + code.strip().replace("\n", "\n+")))
    files = {"main.py": code.encode()}
    if (context, task) == ("none", "router"):
        events += [
            Message(role="assistant", text=f"I read {MARKUP}"),
            ToolCall(id="1", name=MARKUP, arguments={"query": MARKUP}),
            ToolResult(id="1", text="start" + "x" * 500_000 + "end"),
        ]
        files |= {"odd.py": f"# caf\xe9 {MARKUP}".encode("latin-1"), "blob": b"\0\1"}
        error += MARKUP
    if (context, task) == ("none", "trace"):
        files["table.py"] = LONG_FILE.encode()
    cost = {"none": 0.05, "llms-txt": 0.12, "vectorstore": 0.2}[context] + TASKS.index(task) / 1000
    return outcome(
        context,
        task,
        assistant=assistant,
        model="claude-sonnet-4-5" if assistant == "claude-code" else "gpt-5",
        passed=passed,
        status=STATUS.get(sign, "completed"),
        detail=DETAIL.get(sign, ""),
        scores={"import": 1, "run": Measure(value=passed, evidence="" if passed else error), "api": passed},
        scoring={
            "misuses": (Misuse(symbol=f"lib.{name}", kind="name", file="main.py", line=2),)
            if sign == "-"
            else ()
        },
        files=files,
        events=events,
        pages_read=read,
        context_used=bool(read) or None,
        tokens=Tokens(input=int(cost * 1e5)),
        cost_usd=cost,
        cold_cost_usd=cost,
        seconds=30,
    )
