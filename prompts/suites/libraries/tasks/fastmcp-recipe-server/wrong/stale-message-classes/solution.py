import json

from fastmcp import FastMCP
from fastmcp.exceptions import ToolError
from fastmcp.prompts.base import AssistantMessage, Message, UserMessage


def make_server(recipes):
    server = FastMCP("recipes")

    @server.tool
    def scale(dish: str, people: int = 2) -> dict[str, float]:
        if dish not in recipes:
            raise ToolError(f"unknown dish: {dish}")
        return {ingredient: grams * people for ingredient, grams in recipes[dish].items()}

    @server.resource("recipes://{name}", mime_type="application/json")
    def recipe(name: str) -> str:
        return json.dumps(recipes[name])

    @server.prompt
    def cook(dish: str) -> list[Message]:
        return [UserMessage(f"How do I cook {dish}?"), AssistantMessage("First, weigh everything.")]

    return server
