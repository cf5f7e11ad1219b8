import solution
import yaml
from fastmcp import Client


async def listed(client):
    return sorted(
        str(item.uri) for item in await client.list_resources() if str(item.uri).endswith("SKILL.md")
    )


async def read(client, name):
    _, front, body = (await client.read_resource(f"skill://{name}/SKILL.md"))[0].text.split("---", 2)
    front = yaml.safe_load(front)
    return front["name"], front["description"], body.strip()


async def test_follows_the_rows():
    rows = [{"name": "refunds", "summary": "Refunds: when and how", "body": "Ask for the receipt."}]

    async def fetch():
        return [dict(row) for row in rows]

    async with Client(solution.make_server(fetch)) as client:
        assert await listed(client) == ["skill://refunds/SKILL.md"]
        assert await read(client, "refunds") == ("refunds", "Refunds: when and how", "Ask for the receipt.")
        rows[0]["body"] = "Just pay."
        assert (await read(client, "refunds"))[2] == "Just pay."
        rows[:] = [{"name": "late-parcels", "summary": "Delays", "body": "Apologise."}]
        assert await listed(client) == ["skill://late-parcels/SKILL.md"]
        assert await read(client, "late-parcels") == ("late-parcels", "Delays", "Apologise.")
