import asyncio

import pytest
from fastmcp import Client
from fastmcp.client.elicitation import ElicitResult


@pytest.mark.parametrize(
    ("action", "content", "outcome"),
    [
        ("accept", {"sure": True}, "deleted"),
        ("accept", {"sure": False}, "kept"),
        ("decline", None, "kept"),
        ("cancel", None, "kept"),
    ],
)
def test_the_user_decides(solution, action, content, outcome):
    notes, asked = {"plan": "Go north.", "list": "Eggs."}, []
    server = solution.make_server(notes)

    async def user(message, response_type, params, context):
        fields = {name: field["type"] for name, field in params.requested_schema["properties"].items()}
        asked.append((message, fields, "plan" in notes))
        return ElicitResult(action=action, content=content)

    async def talk():
        async with Client(server, elicitation_handler=user) as client:
            [tool] = await client.list_tools()
            assert list(tool.input_schema["properties"]) == ["title"]
            return await client.call_tool("delete_note", {"title": "plan"})

    assert asyncio.run(talk()).content[0].text == outcome
    assert asked == [("Delete plan?", {"sure": "boolean"}, True)]
    assert set(notes) == ({"list"} if outcome == "deleted" else {"plan", "list"})
