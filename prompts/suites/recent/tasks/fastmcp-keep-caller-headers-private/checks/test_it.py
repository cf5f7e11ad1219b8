import httpx2
import pytest
import solution
from fastmcp import Client
from fastmcp.client.transports import StreamableHttpTransport
from fastmcp.utilities.tests import run_server_async

SPEC = {
    "openapi": "3.1.0",
    "info": {"title": "Forge", "version": "1"},
    "paths": {
        "/projects/{id}": {
            "get": {
                "operationId": "get_project",
                "parameters": [{"name": "id", "in": "path", "required": True, "schema": {"type": "string"}}],
                "responses": {"200": {"description": "A project"}},
            }
        }
    },
}


def backend(seen):
    def reply(request):
        seen.append(request)
        return httpx2.Response(200, json={"ok": True})

    return httpx2.AsyncClient(base_url="http://127.0.0.1", transport=httpx2.MockTransport(reply))


@pytest.mark.parametrize("names, trace", [(["x-trace"], "t1"), ([], None)])
async def test_headers(names, trace):
    seen = []
    api = backend(seen)
    api.headers["x-partner"] = "ours"
    async with run_server_async(solution.make_server(SPEC, api, names)) as url:
        transport = StreamableHttpTransport(url, headers={"X-Trace": "t1", "X-User": "ada"})
        async with Client(transport) as client:
            await client.call_tool("get_project", {"id": "7"})
    assert [seen[0].headers.get(name) for name in ["x-trace", "x-user", "x-partner"]] == [trace, None, "ours"]
