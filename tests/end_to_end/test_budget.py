"""The budget is a cap, and no payment is lost."""

import json
import signal
import threading
import time

import pytest

from orchestrator.store.run_folder import RunFolder
from tests.fakes.scripted_server import message, scripted_server

# A cent for each token that the model writes.
PRICES = {"smol": {"input": 0, "output": 10_000}}
ASKS = """
    import json, os, urllib.request
    from concurrent.futures import ThreadPoolExecutor
    def ask(number):
        body = {"model": "smol", "max_tokens": %d, "messages": [{"role": "user", "content": str(number)}]}
        url = os.environ["ANTHROPIC_BASE_URL"] + "/v1/messages"
        headers = {"x-api-key": os.environ["ANTHROPIC_API_KEY"]}
        urllib.request.urlopen(urllib.request.Request(url, json.dumps(body).encode(), headers)).read()
    list(ThreadPoolExecutor(%d).map(ask, range(%d)))
"""


def study(project, server, script, **settings):
    given = {"tasks": ["count"], "score": False, **settings}
    project.study(script, models=["smol"], prices=PRICES, base_url=server.url, **given)


def spends(project):
    return [json.loads(line) for line in (project.path / "runs/r/spend.jsonl").read_text().splitlines()]


def test_only_trials_that_can_finish_are_started(project):
    with scripted_server(lambda body: time.sleep(0.1) or message(body, wrote=10)) as server:
        study(project, server, ASKS % (10, 1, 3), reps=10)
        stderr = project.run("--yes", "--jobs", "8", "--budget", "1", status=3).stderr
    assert [result["status"] for result in project.results().values()] == ["completed"] * 3
    assert len(server.asked) == 9
    assert "will not pay for another trial ($0.90 spent). 7 of 10 trials were not run" in stderr


@pytest.mark.parametrize("where", [[], ["--cluster", "local"]])
def test_requests_sent_at_once_overshoot_by_one_at_most_and_that_is_said(project, where):
    with scripted_server(lambda body: time.sleep(0.2) or message(body, wrote=20)) as server:
        study(project, server, ASKS % (20, 20, 20))
        stderr = project.run("--yes", "--budget", "0.25", *where, status=3).stderr
    assert [spend["cost_usd"] for spend in spends(project)] == [0.2] * len(server.asked) == [0.2, 0.2]
    assert "$0.40 spent, $0.15 too much" in stderr
    assert project.results() == {}, "a trial that the budget cut off is no error"


def test_a_request_under_way_is_booked_after_a_hard_kill(project):
    arrived, killed = threading.Event(), threading.Event()
    with scripted_server(lambda body: (arrived.set(), killed.wait(60), message(body, wrote=10))[2]) as server:
        study(project, server, ASKS % (30, 1, 1))
        process = project.start("--study", "study.yaml", "--run-name", "r", "--yes")
        assert arrived.wait(60)
        process.kill()
        process.communicate()
        killed.set()
        assert [spend.cost_usd for spend in RunFolder(project.path / "runs/r").spend()] == [0.3]
        project.cli("resume", "r")
    assert [(s["cost_usd"], s["estimated"]) for s in spends(project)] == [(0.3, True), (0.1, False)]


def test_spend_survives_ctrl_c_before_the_first_trial(project):
    def reply(body):
        if len(server.asked) == 1:
            process.send_signal(signal.SIGINT)
        return message(body, "A page.", wrote=10)

    def interruptible():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with scripted_server(reply) as server:
        study(project, server, "", contexts=["llms-txt-optimized"])
        process = project.start("--study", "study.yaml", "--run-name", "r", "--yes", preexec_fn=interruptible)
        stderr = process.communicate()[1]
        assert (process.returncode, (project.path / "runs/r").exists()) == (130, False)
        assert f"Interrupted after ${len(server.asked) / 10:.2f} was spent" in stderr
        project.run("--yes")
    assert [(s["purpose"], s["cost_usd"]) for s in spends(project)] == [("rewrite", 0.1)] * len(server.asked)


def test_the_wait_for_the_budget_is_in_no_time_limit_and_no_figure(project):
    # Each request might cost more than the budget, so after the first trial, four take turns for 1 s each.
    with scripted_server(lambda body: time.sleep(1) or message(body, wrote=20)) as server:
        study(project, server, ASKS % (64_000, 1, 1), reps=5, timeout=3)
        project.run("--yes", "--jobs", "4", "--budget", "3")
    results = project.results().values()
    assert [(result["status"], result["attempt"]) for result in results] == [("completed", 1)] * 5
    assert max(result["seconds"] for result in results) < 3
