import asyncio

from fastmcp import Client, FastMCP


def test_the_front_renames_and_fills_in(solution):
    backend = FastMCP("index")

    @backend.tool
    def idx_qry(q: str, api_key: str, n: int = 10) -> str:
        return f"{n} hits for {q}" if api_key == "k-771" else "denied"

    @backend.tool
    def size() -> int:
        return 40

    async def talk():
        async with Client(await solution.make_front(backend, "k-771")) as client:
            tools = {tool.name: tool for tool in await client.list_tools()}
            assert set(tools) == {"search", "size"}
            assert tools["search"].description == "Search the handbook."
            assert set(tools["search"].input_schema["properties"]) == {"text", "limit"}
            assert tools["search"].input_schema["required"] == ["text"]
            assert "k-771" not in repr(tools)
            for name, arguments, text in [
                ("search", {"text": "leave"}, "3 hits for leave"),
                ("search", {"text": "pay", "limit": 7}, "7 hits for pay"),
                ("size", {}, "40"),
            ]:
                assert (await client.call_tool(name, arguments)).content[0].text == text
        async with Client(backend) as client:
            assert {tool.name for tool in await client.list_tools()} == {"idx_qry", "size"}

    asyncio.run(talk())
