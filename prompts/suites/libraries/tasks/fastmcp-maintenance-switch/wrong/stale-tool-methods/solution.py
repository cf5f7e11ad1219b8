from fastmcp import FastMCP


def make_server(notes):
    server = FastMCP("notes")

    @server.tool
    def read_note(title: str) -> str:
        return notes[title]

    @server.tool(tags={"writes"})
    def write_note(title: str, text: str) -> None:
        notes[title] = text

    @server.tool(tags={"writes"})
    def erase_note(title: str) -> None:
        del notes[title]

    @server.tool
    async def maintenance(on: bool) -> None:
        tools = await server.get_tools()
        for name in ("write_note", "erase_note"):
            if on:
                tools[name].disable()
            else:
                tools[name].enable()

    return server
