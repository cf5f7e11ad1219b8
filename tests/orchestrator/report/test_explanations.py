"""What the terminal, summary.md and the page say beside the ranking."""

import csv
import json
from datetime import UTC, datetime

import pytest

from assistants.transcript import Message, Tokens
from contexts.attachment import Attachment
from orchestrator.analysis.comparison import compare
from orchestrator.analysis.dataset import dataset_of
from orchestrator.analysis.spreadsheet import HEADER, read_csv
from orchestrator.report.comparison_json import comparison_json
from orchestrator.report.files import write_reports
from orchestrator.report.setup_check import HEADLINE
from orchestrator.report.summary import print_summary, spend_lines
from orchestrator.spend import Spend
from orchestrator.store.records import Deprecation, Measure
from orchestrator.store.writer import writing
from orchestrator.study import Study
from tests.staged import outcome, stage_run

CODE = [Message(role="assistant", text="```python\nprint(1)\n```")]
TASKS = ("router", "agent")


@pytest.fixture
def reports(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("orchestrator.report.charts.charts", lambda *_, **__: [])

    def written(trials):
        run = stage_run(tmp_path / "run", trials)
        with writing(run) as writer:
            write_reports(writer)
        print_summary(run)
        files = [(run.path / name).read_text().replace("\\", "") for name in ("summary.md", "report.html")]
        return run, [" ".join(text.split()) for text in (capsys.readouterr().out, *files)]

    return written


def test_code_that_was_only_in_the_reply_is_pointed_out(reports):
    _, texts = reports([outcome("none", t, passed=False, files={}, events=CODE, model="m") for t in TASKS])
    for text in texts:
        reason = "the code was in the reply, and no file was written: try `tools: none`"
        assert f"of claude-code_none, {reason}" in text.replace(
            "Claude Code with no docs", "claude-code_none"
        )


def test_a_reason_is_given_only_if_every_trial_of_the_pair_has_it(tmp_path):
    written = {"router.py": b"x", "agent.py": b"x"}
    ways = {
        "slow": {"status": "timeout"},
        "busy": {"status": "turn_limit"},
        "dead": {"status": "crashed", "detail": "exited\nno such flag."},
        "idle": {"files": {}},
        "mute": {"files": {}},
        "lost": {"files": {"main.py": b"x"}, "events": CODE},
        "lost-ts": {"files": {"main.ts": b"x"}},
        "same": {"files": written, "scores": {"import": Measure(value=0, evidence="at 1\nImportError: x")}},
    }
    trials = [outcome(name, task, passed=False, **way) for name, way in ways.items() for task in TASKS]
    trials += [outcome("mixed", "router", passed=False, status="timeout")]
    trials += [outcome("mixed", "agent", passed=False, files={})]
    trials += [outcome("passes", task, passed=task == "agent", status="timeout") for task in TASKS]
    run = stage_run(tmp_path / "run", trials, attachments={("mute", "langgraph"): Attachment(tools=())})
    assert [note.removeprefix("In every scored trial of claude-code_") for note in dataset_of(run).notes] == [
        "busy, the assistant used all of its 50 turns: raise `max_turns`.",
        "dead, the assistant crashed: no such flag.",
        "idle, the assistant wrote no code: `orchestrate replay` shows what it did.",
        "lost, claude-code_lost-ts, the code went into another file than the task's `file`: "
        "name that file in the prompt.",
        "mute, the reply had no fenced code block to score: `orchestrate replay` shows what it said.",
        "same, the import check failed with: ImportError: x.",
        "slow, the time ran out after 600 s: raise `timeout`.",
    ]


USED = {"tokens": Tokens(input=9), "context_check": "verified", "context_used": True}


def test_a_stand_in_run_that_passes_nothing_says_what_it_proved(reports):
    _, (terminal, summary, page) = reports([outcome("vectorstore", t, passed=False, **USED) for t in TASKS])
    for text in (terminal, summary, page[page.index("<main>") : page.index('<section id="figures">')]):
        assert HEADLINE in text and "completed 2 trials; the context reached the model in 2;" in text
        assert "ANTHROPIC_API_KEY" in text and "docs/local-models.md" in text
        assert "0%" not in text and "Ranking" not in text


@pytest.mark.parametrize(
    "other", [{"passed": True}, {"scores": {"import": 0, "run": 0}}, {"status": "crashed"}, {"model": "m"}]
)
def test_pairs_that_differ_keep_their_table(reports, other):
    _, texts = reports(
        [
            outcome("a", "router", passed=False, **USED),
            outcome("b", "router", **{"passed": False, **USED, **other}),
        ]
    )
    assert all("0%" in text and HEADLINE not in text for text in texts)


def test_deprecated_api_is_a_column_everywhere(reports):
    old = (Deprecation(message="Use model_dump.", symbol="Model.dict", file="a.py", line=3),)
    found = [old, (), (), (), None]
    run, (terminal, summary, page) = reports(
        [outcome("none", "router", n, scoring={"deprecations": d}) for n, d in enumerate(found, 1)]
    )
    assert "adoption deprecated tokens" in terminal and "with no docs 5 5 0 – 25%" in terminal
    assert "| adoption | deprecated |" in summary and "| 5/5 | – | 25% |" in summary
    assert 'data-name="deprecated">25%' in page and "a.py:3 Model.dict Use model_dump." in page
    assert json.loads(comparison_json(compare(dataset_of(run)), []))["groups"][0]["deprecated"] == 0.25
    [path] = run.path.glob("eval_results_*.csv")
    header, *rows = csv.reader(path.read_text().splitlines())
    assert header == [*HEADER, "Deprecated API"] and [row[-1] for row in rows] == ["1", "0", "0", "0", ""]
    assert read_csv(path).notes == () and compare(read_csv(path)).groups[0].tally.deprecated == 0.25


def spent(path, *costs):
    run = stage_run(path, [outcome("none", "router")], study=Study(budget=1))
    fields = {
        "time": datetime.now(UTC),
        "purpose": "assistant",
        "trial": None,
        "model": "m",
        "tokens": Tokens(),
    }
    lines = [
        Spend(**fields, cost_usd=cost, estimated=guess).model_dump_json() + "\n" for cost, guess in costs
    ]
    (path / "spend.jsonl").write_text("".join(lines))
    return list(spend_lines(run))


def test_the_closing_figure_names_estimates_and_overshoot(tmp_path):
    assert spent(tmp_path / "over", (0.9, False), (0.3, True)) == [
        "Spent $1.20, retries included: assistant $1.20.",
        "Of that, $0.300 is an estimate: the provider stated no usage for 1 request.",
        "The total is $0.200 over the budget of $1.00.",
    ]
    assert len(spent(tmp_path / "exact", *[(0.1, False)] * 10)) == 1
    assert spent(tmp_path / "local", (0, False), (0, True)) == ["Spent $0."]


def test_a_trial_that_was_not_run_is_no_fault(tmp_path, capsys):
    run = stage_run(tmp_path / "run", [outcome("none", task, cost_usd=0) for task in TASKS])
    run.trial_file("claude-code_none/agent/1", "trial.json").unlink()
    print_summary(run)
    text = " ".join(capsys.readouterr().out.split())
    assert "Not run yet: 1 of the 2 planned trials." in text and "with no docs 2 1 0 – – – – $0 " in text
    assert "fault" not in text
