import json

import pytest

from orchestrator.cli.app import dispatch

CARE = "# Care\n\nRemove limescale with \x1b[31mvinegar.\n"


@pytest.fixture
def docs(tmp_path):
    (tmp_path / "care.md").write_text(CARE)
    (tmp_path / "tea.md").write_text("# Tea\n\nSteep the leaves.\n")
    return str(tmp_path)


@pytest.mark.parametrize("context", [[], ["--context", "hybrid"]])
def test_the_best_page_comes_first(docs, context, capsys):
    assert dispatch(["docs", "search", docs, "mineral deposits", "--json", *context]) == 0
    first, second = json.loads(capsys.readouterr().out)
    assert first.pop("score") > second["score"]
    assert first == {"page": "care.md", "text": CARE}


def test_a_page_cannot_steer_the_terminal(docs, capsys):
    dispatch(["docs", "search", docs, "vinegar"])
    assert "with \\x1b[31mvinegar" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "said"), [([" "], "query is empty"), (["a", "--context", "skill"], "or hybrid")]
)
def test_bad_input_is_explained(docs, words, said, capsys):
    assert dispatch(["docs", "search", docs, *words]) == 2
    assert said in capsys.readouterr().err
