import json
from types import SimpleNamespace

import pytest

from contexts.attachment import Attachment, Skill
from contexts.servers.served import Call
from orchestrator.gateway.access_terms import AccessTerms
from orchestrator.gateway.context_check import check_context
from tests.fakes.model_requests import converse, gateway_to
from tests.fakes.provider import say_hello

PAGE = "".join(f'Line {n}: print("caf\u00e9 \U0001f600\\n")\t# <ok>\n' for n in range(200))
TOOL, QUERY = "mcp__lib-docs__fetch_docs", {"url": "a.md"}


@pytest.fixture(scope="module")
def gateway():
    with gateway_to() as gateway:
        yield gateway


@pytest.fixture
def access(gateway):
    with gateway.access(AccessTerms("assistant", responder=say_hello)) as access:
        yield access


def check(access, called=True, known=True):
    calls = [Call("fetch_docs", QUERY, PAGE, False)] if called else []
    server = SimpleNamespace(name="lib-docs", tools=("fetch_docs",), calls=calls)
    return check_context(access, Attachment(), [server], known)


def test_no_request_proves_nothing(access):
    assert check(access).check == "unchecked"


@pytest.mark.parametrize(
    "name",
    [TOOL, "mcp__lib_docs__fetch_docs", "mcp_lib-docs_fetch_docs", "lib-docs_fetch_docs", "fetch_docs"],
)
@pytest.mark.parametrize(
    "wrap",
    [str, lambda text: f"Output:\n{json.dumps([{'text': text}])}", lambda t: json.dumps(json.dumps(t))],
)
def test_a_whole_result_is_verified_under_any_prefix_and_wrapper(access, name, wrap):
    converse(access, (name, QUERY, wrap(PAGE)), tools=[name, "read_mcp_resource"])
    assert check(access).check == "verified"


@pytest.mark.parametrize("arrived", [PAGE[:2000], PAGE[:2000] + "…" + PAGE[-2000:], "Saved to a file."])
def test_a_cut_result_fails(access, arrived):
    converse(access, (TOOL, QUERY, arrived), tools=[TOOL])
    assert check(access).check == "failed"
    assert "cut" in check(access).problem


def test_a_result_that_no_request_followed_or_that_a_shell_fetched_is_no_failure(access):
    converse(access, tools=[TOOL, "Bash"])
    assert check(access).check == check(access, called=False).check == "verified"
    converse(access, ("Bash", {"command": "curl | head"}, PAGE[:500]), tools=[TOOL, "Bash"])
    assert check(access).check == "verified"


def test_calls_that_were_all_refused_fail(access):
    converse(access, (TOOL, QUERY, "user cancelled MCP tool call"), tools=[TOOL])
    assert "refused" in check(access, called=False).problem


@pytest.mark.parametrize(
    "tool", ["mcp__other__fetch_docs", "WebFetch", "google_web_search", {"type": "web_search_1", "name": "s"}]
)
def test_a_foreign_tool_fails(access, tool):
    converse(access, tools=[TOOL, tool])
    assert check(access).check == "failed"


@pytest.mark.parametrize(
    ("tool", "proof"), [("web_search", "verified"), ({"type": "web_search_1", "name": "s"}, "failed")]
)
def test_code_that_is_tried_out_may_name_its_tools_freely_but_not_search_the_web(access, tool, proof):
    converse(access, tools=[TOOL, "Bash"])
    converse(access, tools=[tool])
    assert check(access).check == proof


def test_a_server_whose_tools_were_not_offered_fails_unless_the_program_is_the_users(access):
    converse(access)
    assert "not offered" in check(access, called=False).problem
    assert check(access, called=False, known=False).check == "unchecked"
    converse(access, prompt=PAGE[:1000])
    assert check(access, known=False).check == "failed"
    converse(access, prompt=f"Docs: {PAGE}")
    assert check(access, known=False).check == "verified"


@pytest.mark.parametrize(
    "attachment",
    [
        Attachment(instruction="Read the docs first."),
        Attachment(memory="<!-- index -->\nRead the docs first."),
        Attachment(stuffed="Read the docs first."),
        Attachment(skills=(Skill(name="docs", description="Read the docs first.", files={}),)),
    ],
)
def test_each_text_must_be_offered(access, attachment):
    converse(access)
    assert check_context(access, attachment, [], True).check == "failed"
    converse(access, prompt="Note: Read the docs first. Then write it.")
    assert check_context(access, attachment, [], True).check == "verified"


def test_the_share_is_what_fitted_and_arrived(access):
    converse(access, system=PAGE)
    assert check_context(access, Attachment(stuffed=PAGE, share=0.6), [], True).share == 0.6
    cut = check_context(access, Attachment(stuffed=PAGE + PAGE.upper(), share=0.6), [], True)
    assert (cut.check, cut.share) == ("failed", pytest.approx(0.3, abs=0.01))
