from dataclasses import dataclass

from fastmcp import Context, FastMCP


@dataclass
class Form:
    sure: bool


def make_server(notes):
    server = FastMCP("notes")

    @server.tool
    async def delete_note(title: str, context: Context) -> str:
        answer = await context.elicit(f"Delete {title}?", response_type=Form)
        if answer.action != "accept" or not answer.data.sure:
            return "kept"
        del notes[title]
        return "deleted"

    return server
