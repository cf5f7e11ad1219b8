import asyncio
import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from fastmcp import Client


class Echo(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"path": self.path, "key": self.headers["Authorization"]}).encode())


@pytest.fixture
def url():
    with HTTPServer(("127.0.0.1", 0), Echo) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def operation(name, *parameters):
    return {
        "operationId": name,
        "parameters": list(parameters),
        "responses": {"200": {"description": "Done"}},
    }


def test_only_public_reads_are_offered(solution, url):
    number = {"name": "number", "in": "path", "required": True, "schema": {"type": "integer"}}
    spec = {
        "openapi": "3.0.3",
        "info": {"title": "Orders", "version": "1"},
        "servers": [{"url": f"{url}/elsewhere"}],
        "paths": {
            "/orders/{number}": {
                "get": operation("show_order", number),
                "delete": operation("drop_order", number),
            },
            "/docs/internal/faq": {"get": operation("show_faq")},
            "/internal/stats": {"get": operation("show_stats")},
        },
    }
    server = solution.bridge(spec, url, "t0k")

    async def talk():
        async with Client(server) as client:
            assert {tool.name for tool in await client.list_tools()} == {"show_order", "show_faq"}
            assert await client.list_resources() == await client.list_resource_templates() == []
            result = await client.call_tool("show_order", {"number": 7})
            assert result.structured_content == {"path": "/orders/7", "key": "Bearer t0k"}

    asyncio.run(talk())
