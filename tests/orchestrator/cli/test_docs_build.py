import json
import sys
import sysconfig
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters

from contexts.attachment import Attachment, Skill
from orchestrator.cli.app import dispatch
from orchestrator.study import Study
from tests.fakes.docs_session import attach
from tests.fakes.services import FakeServices, corpus_of
from tests.staged import outcome, stage_run

PAGES = {
    "care.md": "# Care\n\nRemove limescale with vinegar.\n",
    "guide/tea.md": "# Tea\n\nSteep the leaves.\n",
}


@pytest.fixture(autouse=True)
def docs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for path, text in PAGES.items():
        (tmp_path / "docs" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "docs" / path).write_text(text)


@pytest.fixture
def tested(tmp_path):
    services = FakeServices(
        corpus_of(PAGES), tmp_path, answer=lambda prompt: "A model wrote this.", window=20
    )
    kinds = ("none", "llms-full", "llms-txt", "llms-txt-optimized")
    attachments = {kind: attach(kind, services) for kind in kinds}
    attachments["skill"] = Attachment(skills=(Skill(name="a", description="", files={"../../up.md": ""}),))
    outcomes = [outcome(kind, "router") for kind in attachments]
    stored = {(kind, "langgraph"): attachment for kind, attachment in attachments.items()}
    study = Study(contexts=list(attachments))
    stage_run(tmp_path / "runs" / "first", outcomes, corpus=services.docs, attachments=stored, study=study)
    return attachments


def build(*words):
    return dispatch(["docs", "build", *words])


def written(folder):
    return {
        str(path.relative_to(folder)): path.read_text() for path in Path(folder).rglob("*") if path.is_file()
    }


def test_llms_txt_comes_with_the_pages_that_it_links_to(capsys):
    assert build("docs", "--as", "llms-txt", "--json") == 0
    files = written("llms-txt")
    assert sorted(json.loads(capsys.readouterr().out)["files"]) == sorted(files)
    assert "- [Tea](guide/tea.md)" in files.pop("llms.txt")
    assert files == PAGES


def test_llms_full_and_a_skill_hold_every_page():
    assert build("docs", "--as", "llms-full", "--out", "out") == 0
    assert build("docs", "--as", "skill", "--library", "kettle", "--out", "out") == 0
    files = written("out")
    assert files["kettle-docs/SKILL.md"].startswith("---\nname: kettle-docs\n")
    for path, text in PAGES.items():
        assert text in files["llms-full.txt"]
        assert files[f"kettle-docs/references/{path}"] == text


@pytest.mark.parametrize(
    ("context", "tool", "arguments"),
    [("hybrid", "kettle_query_tool", {"query": "minerals"}), ("llms-txt", "fetch_docs", {"url": "care.md"})],
)
def test_the_mcp_folder_serves_when_it_is_moved_and_has_only_its_own_code(tmp_path, context, tool, arguments):
    assert build("docs", "--as", "mcp", "--context", context, "--library", "kettle") == 0
    folder = Path("mcp").rename(tmp_path / "moved")
    stored = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    assert not any(str(tmp_path).encode() in content for content in stored.values())
    assert ("onnxruntime==" in (folder / "requirements.txt").read_text()) == (context == "hybrid")
    # Without `site`, the checkout is not on the path.
    env = {"PYTHONPATH": sysconfig.get_path("purelib")}
    server = StdioServerParameters(command=sys.executable, args=["-SB", str(folder / "server.py")], env=env)

    async def ask():
        async with Client(server) as client:
            return (await client.call_tool(tool, arguments)).content[0].text

    assert anyio.run(ask).removeprefix("==> care.md <==\n").startswith(PAGES["care.md"])
    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == stored


def test_a_run_gives_exactly_what_it_tested(tested, capsys):
    Path("docs/care.md").write_text("# Changed since")
    assert build("--run", "latest", "--as", "llms-txt", "--context", "llms-txt-optimized") == 0
    assert written("llms-txt") == {
        "llms.txt": tested["llms-txt-optimized"].servers[0].settings["index"],
        **PAGES,
    }
    assert build("--run", "first", "--as", "llms-full") == 0
    assert written("llms-full") == {"llms-full.txt": tested["llms-full"].stuffed}
    assert "first 1 of 2 pages" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("--as skill", "either a SOURCE or --run"),
        ("docs --run first --as skill", "either a SOURCE or --run"),
        ("docs --as llms-txt --context llms-txt-optimized", "with --run"),
        ("docs --as llms-txt --out docs", "care.md already exists"),
        ("docs --as skill --out docs/care.md", "cannot write"),
        ("--run first --as llms-txt", "llms-txt, llms-txt-optimized. Name one with --context"),
        ("--run first --as llms-full --context none", "Use --context llms-full"),
        ("--run first --as llms-full --context llms-ful", 'Did you mean "llms-full"'),
        ("--run first --as skill", "leads out of"),
    ],
)
def test_bad_input_is_explained_and_writes_nothing(tested, tmp_path, words, said, capsys):
    before = sorted(tmp_path.rglob("*"))
    assert build(*words.split()) == 2
    assert said in capsys.readouterr().err
    assert sorted(tmp_path.rglob("*")) == before
    assert written("docs") == PAGES
