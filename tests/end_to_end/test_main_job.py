"""Real Claude Code, the real docs servers and real git, against the stand-in."""

import json
import shutil

import pytest

from tests.project import PLANTED, Project

DOCS_CONTEXTS = ["llms-full", "llms-txt", "llms-txt-optimized", "vectorstore"]
CONTEXTS = ["none", *DOCS_CONTEXTS]

pytestmark = pytest.mark.xdist_group("main-job")


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    project = Project.make(tmp_path_factory.mktemp("main"))
    project.write("prompts/__init__.py", "raise RuntimeError('the user has a package of this name')")
    flags = ["--suite", "suite", "--docs", "docs", "--run-name", "r", "--context", ",".join(CONTEXTS)]
    project.output = project.cli("--assistant", "claude-code", *flags, env={"PYTHONPATH": "."})
    return project


def test_every_trial_is_completed_verified_and_scored(done):
    results = done.results()
    assert len(results) == 10
    assert {(r["status"], r["context_check"], r["model"]) for r in results.values()} == {
        ("completed", "verified", "stand-in")
    }
    assert results["claude-code_vectorstore/count/1"]["scores"] == {"import": 1, "run": 1, "api": 1}
    assert results["claude-code_vectorstore/count/1"]["tokens"]["output"] > 0


@pytest.mark.parametrize("context", CONTEXTS)
def test_a_planted_example_reaches_the_file_through_the_docs_and_no_other_way(done, context):
    written = done.written(f"claude-code_{context}/count/1", "count.py").decode()
    assert (PLANTED in written) == (context != "none")


def test_adoption_and_the_pages_read_are_recorded(done):
    results = {context: done.results()[f"claude-code_{context}/count/1"] for context in CONTEXTS}
    assert [results[context]["context_used"] for context in CONTEXTS] == [None, True, True, True, True]
    assert results["vectorstore"]["pages_read"][0] == results["llms-txt"]["pages_read"][0] == "counting.md"
    assert results["none"]["context_calls"] == 0


def test_each_pair_has_a_branch_with_only_its_own_files_and_main_merges_them(done):
    pairs = [f"claude-code_{context}" for context in CONTEXTS]
    assert sorted(
        done.git("branch", "--merged", "main", "--format=%(refname:short)").decode().split()
    ) == sorted([*pairs, "main"])
    for pair in pairs:
        files = done.git("ls-tree", "-r", "--name-only", pair, "experiments").decode().split()
        assert files == [f"experiments/{pair}/{task}/1/{task}.py" for task in ("count", "pairs")]


def test_every_output_says_that_the_model_was_the_stand_in(done):
    run = done.path / "runs/r"
    files = [run / "report.html", run / "repo/README.md", run / "meta.json", *run.glob("eval_report_*.txt")]
    texts = [
        done.output.stdout,
        done.git("log", "claude-code_none").decode(),
        *(file.read_text() for file in files),
    ]
    assert len(texts) == 6
    assert all("stand-in" in text for text in texts)


def test_the_transcript_tells_the_whole_trial_in_order(done):
    lines = (
        (done.path / "runs/r/trials/claude-code_vectorstore/count/1/transcript.jsonl")
        .read_text()
        .splitlines()
    )
    events = [json.loads(line) for line in lines]
    assert events[0]["role"] == "user"
    assert [e["name"] for e in events if e["type"] == "tool_call"][-1] == "Write"
    assert {"message", "tool_call", "tool_result", "usage", "file_change"} <= {
        event["type"] for event in events
    }
    assert [event["at"] for event in events] == sorted(event["at"] for event in events)


def test_a_moved_run_reruns_to_the_same_trees_and_a_changed_reply_is_found(done, tmp_path):
    elsewhere = Project(tmp_path)
    shutil.copytree(done.path / "runs/r", tmp_path / "moved")
    assert "10 of 10 trials are the same" in elsewhere.cli("replay", "moved", "--rerun").stdout

    trial = "claude-code_vectorstore/count/1"
    recording = tmp_path / "moved/trials" / trial / "recording.jsonl"
    recording.write_text(recording.read_text().replace(PLANTED, "something_else"))
    assert "parted at turn" in elsewhere.cli("replay", "moved", trial, "--rerun", status=1).stdout


def test_replay_lists_plays_and_compares_trials(done):
    left, right = "claude-code_vectorstore/count/1", "claude-code_none/count/1"
    assert left in done.cli("replay", "latest").stdout
    played = done.cli("replay", "r", left).stdout
    assert all(
        part in played for part in ("prompt", "call toolz_query_tool", "diff count.py", "so far:", PLANTED)
    )
    assert f"{left} read counting.md; {right} read none" in done.cli("replay", "r", left, right).stdout


def test_each_trial_is_exported_with_its_calls_and_their_results(done, tmp_path):
    done.cli("export", "r", "--format", "atif", "--out", tmp_path)
    assert len(list(tmp_path.iterdir())) == 10
    exported = json.loads((tmp_path / "claude-code_vectorstore__count__1.json").read_text())
    step = next(step for step in exported["steps"] if "tool_calls" in step)
    assert step["observation"]["results"][0]["source_call_id"] == step["tool_calls"][0]["tool_call_id"]
    assert "already exists" in done.cli("export", "r", "--out", tmp_path, status=2).stderr


def test_the_python_api_opens_the_run(done):
    from orchestrator import open_run

    run = open_run("latest", runs_dir=done.path / "runs")
    assert len(run.results()) == 10
    assert PLANTED.encode() in run.files("claude-code_llms-txt/count/1")["count.py"]
    assert run.transcript("claude-code_none/count/1")[0].type == "message"
