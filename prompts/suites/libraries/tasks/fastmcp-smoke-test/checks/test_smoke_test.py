import asyncio

from fastmcp import FastMCP
from fastmcp.exceptions import ToolError
from mcp.types import ImageContent, TextContent, ToolAnnotations


def test_only_safe_tools_are_called(solution):
    server, called = FastMCP("shop"), []
    read_only = server.tool(annotations=ToolAnnotations(read_only_hint=True))

    @read_only
    def broken():
        raise ToolError("no database")

    @read_only
    def status(verbose: bool = False):
        picture = ImageContent(type="image", data="AAAA", mime_type="image/png")
        return [TextContent(type="text", text="up"), picture, TextContent(type="text", text="3 jobs")]

    @read_only
    def find(text: str):
        called.append("find")

    @server.tool
    def unmarked():
        called.append("unmarked")

    @server.tool(annotations=ToolAnnotations(read_only_hint=False))
    def wipe():
        called.append("wipe")

    assert asyncio.run(solution.smoke_test(server)) == {
        "broken": {"ok": False, "text": "no database"},
        "status": {"ok": True, "text": "up\n3 jobs"},
    }
    assert called == []
