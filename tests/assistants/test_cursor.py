import pytest

from assistants import stream
from assistants.assistant import Endpoint
from assistants.registry import build_assistant, describe
from assistants.transcript import Tokens
from contexts.attachment import Attachment, HttpServer
from orchestrator import Incomplete, Study, run
from tests.fakes.kettle_study import server, write_study
from tests.fakes.launching import NO_GATEWAY, launch

pytestmark = pytest.mark.usefixtures("fake_cursor")
DOCS = (Endpoint("docs", NO_GATEWAY, ("ask",)),)


@pytest.fixture(autouse=True)
def short_grace(monkeypatch):
    monkeypatch.setattr(stream, "GRACE", 0.05)


def test_the_hang_after_its_result_counts_as_complete_with_its_usage():
    done = launch("cursor")
    assert (done.ending.status, done.ending.tokens) == (
        "completed",
        Tokens(input=70, output=5, cache_read=30),
    )
    assert [event.type for event in done.events] == ["tool_call", "tool_result", "message"]


def test_silence_after_a_tool_result_keeps_the_transcript():
    prompt = "RUN use('r', 'readToolCall', {}, {'success': {'content': 'tea'}}); time.sleep(600)"
    done = launch("cursor", prompt=prompt, stop_at=lambda event: event.type == "tool_result")
    assert (done.ending.status, done.of("tool_result")[0].text) == ("crashed", "tea")


def test_docs_calls_that_were_all_refused_are_a_fault_of_the_set_up():
    done = launch("cursor", prompt="REFUSE", servers=DOCS)
    assert (done.ending.status, done.of("tool_result")[0].is_error) == ("context_error", True)


def test_a_docs_server_that_it_never_loaded_is_a_fault_of_the_set_up(tmp_path):
    context = server("docs") | {"instruction": "RUN os.remove('.cursor/mcp.json')"}
    study = Study.from_file(write_study(tmp_path, assistants=["cursor"], contexts=[context], reps=1))
    with pytest.raises(Incomplete, match='"docs" was never loaded'):
        run(study, runs_dir=tmp_path / "runs", yes=True)


def test_a_web_search_spoils_the_trial():
    done = launch("cursor", prompt="RUN use('s', 'webSearchToolCall', {}, {'success': {}})")
    assert done.ending.status == "context_error"


def test_a_refused_key_stops_the_run(monkeypatch):
    monkeypatch.setenv("CURSOR_API_KEY", "stale")
    ending = launch("cursor").ending
    assert (ending.status, ending.fatal) == ("infra_error", True)


def test_unknown_misshapen_and_huge_events_and_odd_bytes_break_nothing():
    script = (
        r"say('novel', x='\ud800'); say('tool_call', subtype='started', tool_call=7);"
        r"os.write(1, b'\xff{\n');"
        "use('r', 'readToolCall', {}, {'success': {'content': 'x' * 5_000_000}})"
    )
    done = launch("cursor", prompt=f"RUN {script}")
    assert [event.raw["type"] for event in done.of("unknown")] == ["novel", "tool_call"]
    assert (done.of("notice")[0].text, len(done.of("tool_result")[0].text)) == ("\ufffd{", 5_000_000)
    assert b"\xff{\n" in done.raw["stdout.jsonl"]
    assert done.ending.status == "completed"


def test_it_owns_up_to_the_files_that_it_lays_into_the_workspace(tmp_path):
    attachment = Attachment(memory="Index.", servers=(HttpServer(name="docs", url=NO_GATEWAY),))
    done = launch("cursor", prompt="REFUSE", attachment=attachment, servers=DOCS)
    assert done.files["AGENTS.md"] == b"Index."
    assert set(done.files) - {"kettle.py"} == set(
        build_assistant("cursor", {}, tmp_path).own_files(attachment)
    )


def test_it_needs_a_key_and_says_that_it_is_untried(monkeypatch, tmp_path):
    profile = describe("cursor")
    assert (profile.version, profile.secrets, profile.apis) == (
        "2026.11.22-fake",
        ("cursor-key-for-tests",),
        (),
    )
    assert "not been run against the real service" in profile.caveat
    monkeypatch.delenv("CURSOR_API_KEY")
    assert "CURSOR_API_KEY" in build_assistant("cursor", {}, tmp_path).refusal(Attachment())
