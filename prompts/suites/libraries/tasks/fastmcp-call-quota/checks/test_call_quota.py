import asyncio

from fastmcp import Client, FastMCP


def test_successful_calls_use_up_the_quota(solution):
    server, ran = FastMCP("sums"), []

    def invert(number: int) -> float:
        ran.append(number)
        return 1 / number

    server.tool(invert, name="free")
    server.tool(invert, name="closed")
    solution.add_quota(server, {"closed": 0, "later": 2})
    server.tool(invert, name="later")

    async def call(name, number):
        async with Client(server) as client:
            assert len(await client.list_tools()) == 3
            result = await client.call_tool(name, {"number": number}, raise_on_error=False)
        if result.is_error:
            return "refused" if "quota used up" in result.content[0].text else "failed"
        return result.data

    async def calls():
        assert [await call("later", number) for number in (0, 1, 2, 3)] == ["failed", 1, 0.5, "refused"]
        assert [await call("closed", 5), await call("free", 4)] == ["refused", 0.25]

    asyncio.run(calls())
    assert ran == [0, 1, 2, 4]
