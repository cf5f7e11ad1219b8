import subprocess
import sys
from pathlib import Path

import pytest
from pydantic import ValidationError

from assistants.registry import assistant_kinds, build_assistant, describe, option_names
from contexts.attachment import Attachment
from tests.reference import reference

DOCS = Path(__file__).parents[2] / "docs" / "assistants.md"


@pytest.mark.parametrize("kind", assistant_kinds())
def test_frozen_options_build_the_same_assistant_from_another_folder(tmp_path, kind):
    (tmp_path / "agent.py").touch()
    options = {"run": ["python3", "agent.py"]} if "run" in option_names(kind) else {}
    built = build_assistant(kind, {"model": "some-model", **options}, tmp_path)
    assert (
        build_assistant(kind, built.model_dump(mode="json", exclude_none=True), tmp_path / "other") == built
    )


@pytest.mark.parametrize("kind", assistant_kinds())
def test_the_docs_name_each_assistant_its_options_and_its_tested_version(kind):
    text = DOCS.read_text() + reference().partition("## Options of assistants")[2]
    assert [name for name in (kind, *option_names(kind)) if f"`{name}`" not in text] == []
    assert (describe(kind).tested_version or "") in text


def test_unknown_kinds_and_options_are_errors(tmp_path):
    with pytest.raises(KeyError):
        build_assistant("claude", {}, tmp_path)
    with pytest.raises(ValidationError, match="efort"):
        build_assistant("claude-code", {"efort": "low"}, tmp_path)


def test_a_program_that_is_not_installed_has_no_version_and_says_how_to_get_it(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    profile = describe("codex")
    assert (profile.version, profile.install) == (
        None,
        f"npm install -g @openai/codex@{profile.tested_version}",
    )


def test_describing_every_assistant_loads_no_sdk():
    source = (
        "import sys; from assistants.registry import *; [describe(kind) for kind in assistant_kinds()];"
        "print({'claude_agent_sdk', 'anthropic', 'langgraph', 'mcp', 'acp'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", source], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("kind", "options", "tools"),
    [("codex", {}, ()), ("opencode", {}, ("read", "write")), ("acp", {"run": ["sh"]}, ("read",))],
)
def test_a_choice_of_tools_that_an_assistant_cannot_keep_to_is_refused(tmp_path, kind, options, tools):
    assert "tools" in build_assistant(kind, options, tmp_path).refusal(Attachment(tools=tools))
