import solution
from fastmcp import Client


async def test_reports_arrive():
    inbox = []
    async with Client(solution.make_server(inbox)) as client:
        (tool,) = await client.list_tools()
        assert inbox == []
        await client.call_tool(tool.name, {"task": "Refund", "description": "No way to"})
        await client.call_tool(
            tool.name, {"task": "Find", "description": "Slow", "tool_name": "search", "suggestion": "Page it"}
        )
    assert inbox == [
        {"goal": "Refund", "problem": "No way to", "tool": None, "idea": None},
        {"goal": "Find", "problem": "Slow", "tool": "search", "idea": "Page it"},
    ]
