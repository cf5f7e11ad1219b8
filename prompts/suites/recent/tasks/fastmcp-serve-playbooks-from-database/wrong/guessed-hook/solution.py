from fastmcp import FastMCP
from fastmcp.skills import Skill
from fastmcp.skills.provider import SkillCatalogProvider


def make_server(fetch):
    class Rows(SkillCatalogProvider):
        async def list_skills(self):
            return [
                Skill(name=row["name"], description=row["summary"], instructions=row["body"])
                for row in await fetch()
            ]

    server = FastMCP("Support")
    server.add_provider(Rows())
    return server
