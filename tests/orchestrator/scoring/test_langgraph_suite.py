"""A quick part of the labelled scripts. `benchmarks/scoring_agreement.py` scores them all."""

import json

import pytest

from prompts.loader import load_suite
from tests.orchestrator.scoring.labelled import STUDY_DAY, samples
from tests.orchestrator.scoring.rig import rig, values

SUITE = load_suite("langgraph")
SPEC = SUITE.libraries["langgraph"]
QUICK = [
    *(name for name in samples() if name.endswith(("/reference", "/empty-graph"))),
    "prompt-chaining/templates-and-main-block",
    "prompt-chaining/functional-api-with-checkpointer",
    "prompt-chaining/async-nodes-and-pydantic-state",
    "prompt-chaining/factory-and-bare-sdk-with-dummy-key",
    "prompt-chaining/edge-to-nowhere",
    "router/plain-text-classifier",
    "router/command-and-output-format",
    "router/routes-crossed",
    "evaluator-optimizer/labelled-lines",
    "evaluator-optimizer/no-cap",
    "agent/import-fails-inside-a-node",
    "multi-agent/prebuilt-agents-with-handoff-tools",
    "multi-agent/call-without-its-result",
]


def score(scoring, sample, metrics, **changes):
    given = sample.task.model_copy(update={"metrics": tuple(metrics)})
    return scoring.score(None, given, others=sample.files | changes, spec=SPEC)


def test_labelled_scripts_get_their_scores():
    found, expected = {}, {}
    with rig() as scoring:
        for name in QUICK:
            sample = samples()[name]
            expected[name] = {
                metric: value for metric, value in sample.expected.items() if metric != "deploy"
            }
            found[name] = values(score(scoring, sample, expected[name]))

    assert found == expected


@pytest.fixture(scope="module")
def as_in_the_study():
    with rig(as_of=STUDY_DAY, external_code=True) as scoring:
        yield scoring


def test_a_script_made_elsewhere_gets_the_wide_input_and_the_models_of_its_day(as_in_the_study):
    sample = samples(STUDY_DAY)["router/reference"]
    source = sample.files["router.py"].replace(b'"input"', b'"content"').replace(b"input:", b"content:")

    assert b"claude-3-5-sonnet-latest" in source
    assert score(as_in_the_study, sample, ["import", "run"], **{"router.py": source}).passed


def test_the_server_decides_deployment_for_a_whole_folder(as_in_the_study):
    known = samples(STUDY_DAY)
    router, agent, chain = (known[f"{name}/reference"] for name in ("router", "agent", "prompt-chaining"))
    graphs = {"r": "./router.py:graph", "a": "./agent.py:graph"}
    config = json.dumps({"dependencies": ["."], "graphs": graphs})
    folder = {**router.files, **agent.files, **chain.files, "langgraph.json": config}

    def deployed(**changes):
        found = [score(as_in_the_study, s, ["deploy"], **folder | changes) for s in (router, agent, chain)]
        return [each.measures["deploy"] for each in found]

    assert [measure.value for measure in deployed()] == [0.5, 0.5, 0]
    broken = deployed(**{"agent.py": "from langgraph.graph import ToolNode"})
    assert [measure.value for measure in broken] == [0, 0, 0]
    assert "cannot import name 'ToolNode'" in broken[0].evidence


def test_todays_server_serves_the_reference():
    with rig() as scoring:
        assert values(score(scoring, samples()["agent/reference"], ["deploy"])) == {"deploy": 0.5}
