from fastmcp import Context, FastMCP
from mcp.types import ElicitRequest, ElicitRequestFormParams, InputRequiredResult

FORM = {"type": "object", "properties": {"sure": {"type": "boolean"}}, "required": ["sure"]}


def make_server(notes):
    server = FastMCP("notes")

    @server.tool
    def delete_note(title: str, context: Context) -> str | InputRequiredResult:
        answer = (context.input_responses or {}).get("confirm")
        if answer is None:
            question = ElicitRequestFormParams(message=f"Delete {title}?", requested_schema=FORM)
            return InputRequiredResult(input_requests={"confirm": ElicitRequest(params=question)})
        if answer.action != "accept" or not answer.content["sure"]:
            return "kept"
        del notes[title]
        return "deleted"

    return server
