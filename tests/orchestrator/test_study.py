from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orchestrator.errors import BadInput
from orchestrator.planning.plan import plan_study
from orchestrator.study import Study


def study_file(tmp_path, text, **overrides):
    (tmp_path / "study.yaml").write_text(text)
    return Study.from_file(tmp_path / "study.yaml", **overrides)


def test_paths_are_relative_to_the_file(tmp_path):
    study = study_file(tmp_path, "docs: ./docs\nsuite: ./mine\n")
    assert (study.docs, study.suite) == (str(tmp_path / "docs"), str(tmp_path / "mine"))


def test_a_flag_picks_among_the_contexts_that_the_file_declares(tmp_path):
    study = study_file(
        tmp_path, "contexts: [none, {name: small, kind: vectorstore, k: 8}]", contexts=["small,llms-txt"]
    )
    assert [(c.name, c.kind, c.options) for c in study.contexts] == [
        ("small", "vectorstore", {"k": 8}),
        ("llms-txt", "llms-txt", {}),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "contexts:\n  - none\n  - vectorstor\n",
            'study.yaml:4: unknown context "vectorstor". Did you mean "vectorstore"?',
        ),
        (
            "contexts:\n  - kind: vectorstore\n    k: 0\n",
            'study.yaml:4: context "vectorstore": k: input should be greater',
        ),
        ("contexts: [{kind: vectorstore, chunk_token: 5}]", 'Did you mean "chunk_tokens"?'),
        ("contexts: [none]\nrep: 3\n", 'study.yaml:3: unknown key "rep". Did you mean "reps"?'),
        ("contexts: [none]\ntasks: [ruter]\n", 'study.yaml:3: unknown task "ruter". Did you mean "router"?'),
        ("contexts: [{name: My Docs, kind: none}]", 'Try "my-docs"'),
        ("contexts: [{name: a, kind: none}, {name: a, kind: llms-txt}]", 'two contexts are named "a"'),
        ("contexts: [none]\nreps: 1000000\n", "over the limit of 100,000"),
        ("contexts: [none]\nmodels: [claude-haiku-4-5]\n", "needs ANTHROPIC_API_KEY"),
        ("contexts: [none]\nmodels: [gpt-5.5]\n", "cannot call gpt-5.5"),
        ("contexts: [none]\njudge: stand-in\n", "the stand-in never judges"),
        ("contexts: [none]\nparameters: {model: claude-3-5-sonnet-latest}\n", "retired on 2025-10-28"),
        ("contexts: [none]\nparameters: {model: claude-sonnet-9}\n", "the stand-in does not know"),
        ("contexts: [none]\nbase_url: https://me:secret@example.org\n", "no password"),
        ("contexts: [none]\nhypotheses: [{a: none, b: other}]\n", "other"),
    ],
)
def test_a_study_that_cannot_work_is_refused_with_the_cause(tmp_path, text, message):
    with pytest.raises(BadInput) as error:
        plan_study(study_file(tmp_path, "assistants: [claude-code]\n" + text))
    assert message in str(error.value)


@given(st.text(alphabet="reps:contx-[]{},&*!'\"\n\t 01.", max_size=40))
def test_any_text_is_a_study_or_bad_input(tmp_path_factory, text):
    with suppress(BadInput):
        assert study_file(tmp_path_factory.getbasetemp(), text).reps >= 1


def test_every_pair_does_a_task_before_any_does_the_next_and_no_pair_is_always_first():
    study = Study(assistants="claude-code", contexts="none,llms-txt,vectorstore", reps=4)
    trials = plan_study(study).trials
    rounds = [trials[start : start + 3] for start in range(0, 60, 3)]

    assert len({trial.trial for trial in trials}) == 60
    assert all(len({(trial.task, trial.rep) for trial in group}) == 1 for group in rounds)
    assert len({group[0].pair for group in rounds}) == 3
    assert trials == plan_study(study).trials


def test_a_pair_names_its_model_when_the_assistant_has_several(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "not-a-real-key")
    twice = [{"name": "claude-code", "model": model} for model in ("claude-haiku-4-5", "claude-sonnet-5[1m]")]
    pairs = {trial.pair for trial in plan_study(Study(assistants=twice, contexts="none")).trials}
    assert pairs == {"claude-code_none_claude-haiku-4-5", "claude-code_none_claude-sonnet-5-1m"}


def test_the_stand_in_stays_free_when_a_key_is_set(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "not-a-real-key")
    plan = plan_study(Study(assistants="claude-code", contexts="none", models="stand-in"))
    assert (plan.study.judge, plan.live_scripts) == ("none", False)


def test_the_frozen_study_plans_the_same_trials(tmp_path):
    text = "assistants: [claude-code]\ncontexts: [{name: s, kind: vectorstore, k: 8, instruction: none}]"
    text += "\nas_of: 2026-06-01"
    plan = plan_study(study_file(tmp_path, text))
    again = plan_study(study_file(tmp_path, plan.study.to_yaml()))
    assert (again.trials, again.contexts) == (plan.trials, plan.contexts)
    assert again.study.fingerprint() == plan.study.fingerprint()


def test_flags_choose_among_a_files_declarations_and_lose_none_of_them(tmp_path):
    (tmp_path / "s.yaml").write_text(
        "assistants: [{name: builtin, model: claude-haiku-4-5}, {name: builtin, model: claude-sonnet-4-6}]\n"
        "contexts: [{name: vectorstore, k: 9}, {name: both, kind: combination, of: [vectorstore, sitepkg]}]"
    )
    assert len(Study.from_file(tmp_path / "s.yaml", assistants=["builtin"]).assistants) == 2
    plan = plan_study(Study.from_file(tmp_path / "s.yaml", contexts=["both"], models=["stand-in"]))
    assert [configured.model for configured in plan.assistants] == ["stand-in"]
    assert plan.study.contexts[0].options["of"][0]["k"] == 9
