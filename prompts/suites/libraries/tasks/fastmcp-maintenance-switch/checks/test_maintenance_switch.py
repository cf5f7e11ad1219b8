import asyncio

from fastmcp import Client

WRITERS = {"write_note": {"title": "new", "text": "Hi."}, "erase_note": {"title": "new"}}


async def look(server, notes, on):
    async with Client(server) as client:
        names = {tool.name for tool in await client.list_tools()}
        assert names == {"read_note", "maintenance", *([] if on else WRITERS)}
        assert (await client.call_tool("read_note", {"title": "plan"})).content[0].text == "Go north."
        for name, arguments in WRITERS.items():
            try:
                refused = (await client.call_tool(name, arguments)).is_error
            except Exception:
                refused = True
            assert refused == on
            assert ("new" in notes) == (name == "write_note" and not on)


def test_the_writing_tools_come_and_go_for_everyone(solution):
    notes = {"plan": "Go north."}
    server = solution.make_server(notes)

    async def flip():
        await look(server, notes, False)
        for on in [False, True, True, False, True]:
            async with Client(server) as client:
                await client.call_tool("maintenance", {"on": on})
            await look(server, notes, on)

    asyncio.run(flip())
