"""The paid path, with real Claude Code and a loopback server that plays the provider."""

import json
import subprocess

import pytest

from assistants.transcript import Tokens
from orchestrator.gateway.standin.agent import AgentStandIn
from orchestrator.gateway.wire.conversation import Reply, Text
from tests.fakes.provider import KEY, fake_provider

MODEL = "claude-haiku-4-5"
# A dollar for each token that the model writes, so that sums are easy.
PRICES = {MODEL: {"input": 0, "output": 1_000_000}}


@pytest.fixture
def provider():
    with fake_provider(AgentStandIn()) as provider:
        yield provider


def spent(project):
    return [json.loads(line) for line in (project.path / "runs/r/spend.jsonl").read_text().splitlines()]


def test_nothing_is_spent_without_a_yes(project, provider):
    project.study(models=[MODEL])
    for answer, said in (("", "--yes"), ("n\n", "Nothing was spent")):
        stderr = project.run(env=provider.environment(), stdin=answer, status=2).stderr
        assert all(text in stderr for text in (said, "2 trials", "Estimate: about $", "ANTHROPIC_API_KEY"))
    assert "Estimate: about $" in project.run("--dry-run", env=provider.environment()).stdout
    assert (provider.served, (project.path / "runs/r").exists()) == ([], False)


def test_a_paid_run_is_metered_and_no_file_holds_the_key(project, provider):
    project.study(models=[MODEL], contexts=["llms-txt", "llms-txt-optimized"], tasks=["count"])
    output = project.run(env=provider.environment(), stdin="y\n")

    results = project.results().values()
    assert {(r["status"], r["context_check"], r["passed"]) for r in results} == {
        ("completed", "verified", True)
    }
    assert "stand-in" not in output.stdout
    assert "3 answers from claude-haiku-4-5; cost: $" in output.stderr
    booked = spent(project)
    assert sum((Tokens(**line["tokens"]) for line in booked), Tokens()) == sum(provider.served, Tokens())
    for_trials = sum(line["cost_usd"] for line in booked if line["purpose"] == "assistant")
    assert sum(r["cost_usd"] for r in results) == pytest.approx(for_trials) != 0
    assert [line["purpose"] for line in booked].count("rewrite") == 3
    stored = [path.read_bytes() for path in (project.path / "runs").rglob("*") if path.is_file()]
    stored += [
        project.git("cat-file", "--batch-all-objects", "--batch"),
        (output.stdout + output.stderr).encode(),
    ]
    assert not any(KEY.encode() in content for content in stored)
    assert "2 of 2" in project.cli("replay", "r", "--rerun").stdout


def test_a_provider_that_fails_three_requests_in_ten_changes_no_score(project, provider):
    project.study(models=[MODEL], contexts=["none", "llms-txt"], reps=2)
    project.run("--yes", name="clean", env=provider.environment())
    with fake_provider(AgentStandIn(), share=0.3, seed=3) as failing:
        project.run("--yes", env=failing.environment())

    def scores(name):
        return {trial: (r["status"], r["scores"], r["passed"]) for trial, r in project.results(name).items()}

    assert scores("r") == scores("clean")
    assert len({request.failure for request in failing.requests}) >= 5


@pytest.mark.parametrize(("failure", "reason"), [("usage_limit", "usage limits"), ("revoked", "not valid")])
def test_a_limit_or_a_revoked_key_midway_pauses_the_run_and_is_no_score(project, provider, failure, reason):
    project.study(models=[MODEL], contexts=["llms-txt"], jobs=1)
    provider.failures = [None, None] + [failure] * 50
    stderr = project.run("--yes", env=provider.environment(), status=3).stderr

    assert reason in stderr
    assert subprocess.run(["grep", "-rq", KEY, project.path / "runs"]).returncode == 1
    assert KEY not in stderr
    assert [(r["status"], r["passed"]) for r in project.results().values()] == [("infra_error", None)]
    assert "ANTHROPIC_API_KEY" in project.cli("resume", "r", status=2).stderr
    provider.failures = []
    project.cli("resume", "r", env=provider.environment())
    assert [r["passed"] for r in project.results().values()] == [True, True]


def test_an_answer_that_only_speaks_of_limits_is_scored(project):
    said = Reply(
        (Text("API Error: 429 means that a usage limit was reached."),), tokens=Tokens(input=50_000, output=9)
    )
    project.study(models=[MODEL], tasks=["count"])
    with fake_provider(lambda _: said) as provider:
        project.run("--yes", env=provider.environment())
    assert [(r["status"], r["passed"]) for r in project.results().values()] == [("completed", False)]


@pytest.mark.parametrize("where", [[], ["--cluster", "local"]])
def test_the_budget_holds_across_resumes(project, provider, where):
    project.study(models=[MODEL], contexts=["llms-txt"], reps=3, prices=PRICES, score=False)
    stderr = project.run("--yes", "--budget", "250", *where, env=provider.environment(), status=3).stderr

    costs = [line["cost_usd"] for line in spent(project)]
    assert "the budget of $250" in stderr
    paused = project.path / "runs/r/paused.txt"
    assert paused.read_text().startswith("the budget of $250")
    assert sum(costs) == sum(tokens.output for tokens in provider.served) <= 250
    assert {r["status"] for r in project.results().values()} == {"completed"}
    project.cli("resume", "r", env=provider.environment(), status=3)
    assert len(provider.served) == len(costs)
    project.cli("resume", "r", "--budget", "5000", env=provider.environment())
    assert [r["status"] for r in project.results().values()] == ["completed"] * 6
    assert not paused.exists()


def test_a_model_with_no_known_price_cannot_be_budgeted(project):
    project.study(models=["local-model"])
    with fake_provider(models=["local-model"]) as proxy:
        stderr = project.run("--budget", "1", env=proxy.environment(), status=2).stderr
    assert "is unknown" in stderr and "cache_read" in stderr


def test_doctor_live_runs_one_capped_trial(project, provider):
    assert "ANTHROPIC_API_KEY" in project.cli("doctor", "--live", status=2).stderr
    output = project.cli("doctor", "--live", "--yes", env=provider.environment())
    assert "Budget: $0.5" in output.stderr
    assert provider.served
