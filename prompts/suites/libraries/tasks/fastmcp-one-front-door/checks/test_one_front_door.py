import asyncio

from fastmcp import Client, FastMCP


def make(label):
    server = FastMCP(label)

    @server.tool
    def search(text: str) -> str:
        return f"{label} has {text}"

    @server.prompt
    def intro() -> str:
        return f"This is {label}."

    return server


async def tool_names(server):
    async with Client(server) as client:
        return sorted(tool.name for tool in await client.list_tools())


def test_calls_reach_the_right_server(solution):
    combined = solution.combine({"wiki": make("wiki"), "mail": make("mail")})

    async def talk():
        async with Client(combined) as client:
            assert (await client.call_tool("mail_search", {"text": "x"})).data == "mail has x"
            assert (await client.get_prompt("wiki_intro")).messages[0].content.text == "This is wiki."

    asyncio.run(talk())


def test_a_later_tool_shows_up_and_the_original_keeps_its_names(solution):
    wiki = make("wiki")
    combined = solution.combine({"wiki": wiki})

    @wiki.tool
    def count() -> int:
        return 3

    assert asyncio.run(tool_names(combined)) == ["wiki_count", "wiki_search"]
    assert asyncio.run(tool_names(wiki)) == ["count", "search"]
