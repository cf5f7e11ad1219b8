import json
from types import SimpleNamespace

import pytest

from contexts.attachment import Attachment, Skill
from contexts.servers.served import Call
from orchestrator.gateway.proof import check_context
from orchestrator.gateway.ticket import Terms
from tests.fakes.model_requests import converse, gateway_to
from tests.fakes.provider import say_hello

PAGE = "".join(f'Line {n}: print("caf\u00e9 \U0001f600\\n")\t# <ok>\n' for n in range(200))
TOOL, QUERY = "mcp__lib-docs__fetch_docs", {"url": "a.md"}


@pytest.fixture(scope="module")
def gateway():
    with gateway_to() as gateway:
        yield gateway


@pytest.fixture
def ticket(gateway):
    with gateway.ticket(Terms("assistant", responder=say_hello)) as ticket:
        yield ticket


def check(ticket, called=True, known=True):
    calls = [Call("fetch_docs", QUERY, PAGE, False)] if called else []
    server = SimpleNamespace(name="lib-docs", tools=("fetch_docs",), calls=calls)
    return check_context(ticket, Attachment(), [server], known)


def test_no_request_proves_nothing(ticket):
    assert check(ticket).check == "unchecked"


@pytest.mark.parametrize(
    "name",
    [TOOL, "mcp__lib_docs__fetch_docs", "mcp_lib-docs_fetch_docs", "lib-docs_fetch_docs", "fetch_docs"],
)
@pytest.mark.parametrize(
    "wrap",
    [str, lambda text: f"Output:\n{json.dumps([{'text': text}])}", lambda t: json.dumps(json.dumps(t))],
)
def test_a_whole_result_is_verified_under_any_prefix_and_wrapper(ticket, name, wrap):
    converse(ticket, (name, QUERY, wrap(PAGE)), tools=[name, "read_mcp_resource"])
    assert check(ticket).check == "verified"


@pytest.mark.parametrize("arrived", [PAGE[:2000], PAGE[:2000] + "…" + PAGE[-2000:], "Saved to a file."])
def test_a_cut_result_fails(ticket, arrived):
    converse(ticket, (TOOL, QUERY, arrived), tools=[TOOL])
    assert check(ticket).check == "failed"
    assert "cut" in check(ticket).problem


def test_a_result_that_no_request_followed_or_that_a_shell_fetched_is_no_failure(ticket):
    converse(ticket, tools=[TOOL, "Bash"])
    assert check(ticket).check == check(ticket, called=False).check == "verified"
    converse(ticket, ("Bash", {"command": "curl | head"}, PAGE[:500]), tools=[TOOL, "Bash"])
    assert check(ticket).check == "verified"


def test_calls_that_were_all_refused_fail(ticket):
    converse(ticket, (TOOL, QUERY, "user cancelled MCP tool call"), tools=[TOOL])
    assert "refused" in check(ticket, called=False).problem


@pytest.mark.parametrize(
    "tool", ["mcp__other__fetch_docs", "WebFetch", "google_web_search", {"type": "web_search_1", "name": "s"}]
)
def test_a_foreign_tool_fails(ticket, tool):
    converse(ticket, tools=[TOOL, tool])
    assert check(ticket).check == "failed"


@pytest.mark.parametrize(
    ("tool", "proof"), [("web_search", "verified"), ({"type": "web_search_1", "name": "s"}, "failed")]
)
def test_code_that_is_tried_out_may_name_its_tools_freely_but_not_search_the_web(ticket, tool, proof):
    converse(ticket, tools=[TOOL, "Bash"])
    converse(ticket, tools=[tool])
    assert check(ticket).check == proof


def test_a_server_whose_tools_were_not_offered_fails_unless_the_program_is_the_users(ticket):
    converse(ticket)
    assert "not offered" in check(ticket, called=False).problem
    assert check(ticket, called=False, known=False).check == "unchecked"
    converse(ticket, prompt=PAGE[:1000])
    assert check(ticket, known=False).check == "failed"
    converse(ticket, prompt=f"Docs: {PAGE}")
    assert check(ticket, known=False).check == "verified"


@pytest.mark.parametrize(
    "attachment",
    [
        Attachment(instruction="Read the docs first."),
        Attachment(memory="<!-- index -->\nRead the docs first."),
        Attachment(stuffed="Read the docs first."),
        Attachment(skills=(Skill(name="docs", description="Read the docs first.", files={}),)),
    ],
)
def test_each_text_must_be_offered(ticket, attachment):
    converse(ticket)
    assert check_context(ticket, attachment, [], True).check == "failed"
    converse(ticket, prompt="Note: Read the docs first. Then write it.")
    assert check_context(ticket, attachment, [], True).check == "verified"


def test_the_share_is_what_fitted_and_arrived(ticket):
    converse(ticket, system=PAGE)
    assert check_context(ticket, Attachment(stuffed=PAGE, share=0.6), [], True).share == 0.6
    cut = check_context(ticket, Attachment(stuffed=PAGE + PAGE.upper(), share=0.6), [], True)
    assert (cut.check, cut.share) == ("failed", pytest.approx(0.3, abs=0.01))
