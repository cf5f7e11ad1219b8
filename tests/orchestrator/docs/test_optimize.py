"""`docs optimize`, with real Claude Code."""

import json
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from assistants.transcript import Tokens
from contexts.corpus.fetching.llms_txt import parse_links
from contexts.corpus.pages import Corpus, Page
from orchestrator.docs.fix.leaks import Leaks
from orchestrator.docs.optimize.index import Index
from orchestrator.gateway.standin.agent import AgentStandIn
from orchestrator.gateway.wire.conversation import Reply, Text
from prompts.suite import Task
from tests.fakes import teapot
from tests.fakes.provider import fake_provider

NAMES = list(teapot.TOPICS)
USELESS = "# Teapot\n\n> Keep this line.\n\n## Pages\n\n" + "".join(
    f"- [Page {number}](p{number}.md): Documentation.\n" for number in range(len(NAMES))
)


def start(project, names, **settings):
    teapot.write_study(project, names, **settings)
    project.write("teapot/docs/llms.txt", USELESS)


def test_useless_descriptions_are_rewritten_and_unseen_tasks_gain_despite_an_interruption(project):
    start(project, NAMES[4:], reps=2)
    line = ["docs", "optimize", "--out", "new", "--rounds", "1", "--until-decided", "--json"]
    with project.start(*line) as process:
        assert any("[1/" in said and "_llms-txt/" not in said for said in process.stderr)  # a held-out trial
        process.terminate()
        assert "give this command again with --out new" in process.stderr.read()
    assert (process.returncode, (project.path / "new/llms.txt").exists()) == (130, False)
    done = {path: path.read_bytes() for path in project.path.glob("new/runs/*/trials/*/*/*/trial.json")}
    resumed = project.cli(*line)
    summary = json.loads(resumed.stdout)

    assert ("Run: " in resumed.stderr, " trials are done; " in resumed.stderr) == (False, True)
    assert {path: path.read_bytes() for path in done} == done
    assert (summary["shown"], summary["gain"]["estimate"]) == (True, 1)
    assert len(summary["held_out"]) == 4
    tried = "".join(path.read_text() for path in project.path.glob("new/runs/round-*/results.jsonl"))
    assert not [task for task in summary["held_out"] if task in tried]
    index = (project.path / "new/llms.txt").read_text()
    assert "> Keep this line." in index
    assert "- [Page 8](p8.md): Put pastry dough in the oven." in index
    assert "Secret-wording" not in index
    assert "-- [Page 8](p8.md): Documentation." in (project.path / "new/llms.txt.diff").read_text()
    assert (project.path / "teapot/docs/llms.txt").read_text() == USELESS
    assert "for these tasks only" in (project.path / "new/result.md").read_text()
    assert "already exists" in project.cli("docs", "optimize", "--out", "new", status=2).stderr


def test_a_models_bad_replies_are_not_published_and_no_gain_is_claimed(project):
    prices = {"claude-haiku-4-5": {"input": 0, "cache_read": 0, "cache_write": 0, "output": 1000}}
    start(project, NAMES[8:], models=["claude-haiku-4-5"], prices=prices)
    bad = {"bubbles": "", "powder": '{"a": 1}', "green tea": "See [this](https://example.org).", "foam": None}
    asked = []

    def respond(conversation):
        if conversation.tools:
            # So a trial costs $0.40, and a description $0.009.
            is_first = len(conversation.turns) == 1
            return replace(AgentStandIn()(conversation), tokens=Tokens(input=30_000, output=400 * is_first))
        asked.append(prompt := conversation.turns[0].text)
        said = next((reply for word, reply in bad.items() if word in prompt), "A page.\n- [x](y.md): More.")
        return Reply((Text(said or " "),), "refusal" if said is None else "end", tokens=Tokens(output=9))

    with fake_provider(respond) as provider:
        line, env = ["docs", "optimize", "--out", "new", "--rounds", "1"], provider.environment()
        assert "--budget" in project.cli(*line, env=env, status=2).stderr
        assert "--yes" in project.cli(*line, "--budget", "5", env=env, status=2).stderr
        assert provider.served == []
        # Two trials leave room for six descriptions in the half of the budget that is for trying edits.
        assert "ran out" in project.cli(*line, "--budget", "1.7", "--yes", env=env).stdout
        assert len(asked) == 6
        output = project.cli(*line, "--budget", "5000", "--yes", env=env).stdout

    assert output.startswith("No gain is shown")
    assert "4 descriptions are extracts" in output
    assert len(set(asked)) == len(NAMES)
    assert all("foam" in prompt for prompt in asked if asked.count(prompt) > 1)  # a refusal is not kept
    assert "Secret-wording" not in "".join(asked)
    assert "keep your docs" not in output
    assert (project.path / "new/llms.txt").read_text() == USELESS
    [tried] = {path.read_text() for path in project.path.glob("new/indexes/*")} - {USELESS}
    links = parse_links(tried)
    assert [link.url for link in links] == [f"p{number}.md" for number in range(len(NAMES))]
    assert links[2].description.startswith("Soak green tea")
    booked = [json.loads(line) for line in (project.path / "new/spend.jsonl").read_text().splitlines()]
    assert sum(line["tokens"]["output"] for line in booked) == sum(t.output for t in provider.served)


def test_too_few_tasks_are_refused(project):
    project.study()
    assert "4 at least" in project.cli("docs", "optimize", status=2).stderr


FORMS = [
    "- [A]({}): old",
    "* [A]({}) - old\n  and more",
    "1. **[A]({})**",
    '- [A]({} "T"): old',
    "- [{0}]({0})",
    "- {}: old",
]


@given(st.lists(st.sampled_from(FORMS), min_size=1, max_size=5), st.data())
def test_rewriting_changes_the_chosen_descriptions_and_no_link(forms, data):
    urls = [f"https://docs.test/p{number}.md" for number in range(len(forms))]
    text = "# T\n\n" + "\n".join(form.format(url) for form, url in zip(forms, urls, strict=True))
    pages = tuple(Page(path=path, title="P", text="", source=path) for path in (*urls, "extra.md"))
    index = Index(text, {url: url for url in urls}, Corpus(title="", source="", pages=pages))
    chosen = data.draw(st.sets(st.sampled_from([*urls, "extra.md"])))

    after = parse_links(index.rewritten(dict.fromkeys(chosen, "New words.")))
    before = {link.url: link.description for link in parse_links(text)}
    assert {link.url: link.description for link in after} == before | dict.fromkeys(chosen, "New words.")


def test_a_sentence_that_repeats_a_task_is_dropped():
    said = "Boils water. Write a program that counts the words. Covers: kettles."
    task = Task(id="t", library="x", prompt="Please write a program that counts the WORDS")
    assert Leaks([task]).without(said) == "Boils water. Covers: kettles."


def test_a_paid_judge_needs_a_budget_even_under_the_stand_in(project):
    start(project, NAMES[8:], models=["stand-in"], judge="claude-haiku-4-5")
    project.write("tea/tasks/judged/task.yaml", "{file: s.py, prompt: Say hello., rubric: It greets.}")
    with fake_provider() as provider:
        assert "--budget" in project.cli("docs", "optimize", env=provider.environment(), status=2).stderr
