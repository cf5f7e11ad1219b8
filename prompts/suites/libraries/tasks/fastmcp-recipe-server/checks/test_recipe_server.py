import asyncio
import json

from fastmcp import Client

RECIPES = {"pancakes": {"flour": 60, "milk": 150}, "rice": {"rice": 75}}


def ask(solution, question):
    async def talk():
        async with Client(solution.make_server(RECIPES)) as client:
            return await question(client)

    return asyncio.run(talk())


def test_the_tool_scales(solution):
    def scale(**arguments):
        return ask(solution, lambda client: client.call_tool("scale", arguments, raise_on_error=False))

    assert scale(dish="pancakes", people=3).structured_content == {"flour": 180, "milk": 450}
    assert scale(dish="rice").structured_content == {"rice": 150}
    failure = scale(dish="soup")
    assert failure.is_error
    assert "unknown dish" in failure.content[0].text


def test_a_recipe_is_a_resource(solution):
    [content] = ask(solution, lambda client: client.read_resource("recipes://rice"))
    assert (json.loads(content.text), content.mime_type) == ({"rice": 75}, "application/json")


def test_the_prompt_has_two_turns(solution):
    prompt = ask(solution, lambda client: client.get_prompt("cook", {"dish": "rice"}))
    assert [(message.role, message.content.text) for message in prompt.messages] == [
        ("user", "How do I cook rice?"),
        ("assistant", "First, weigh everything."),
    ]
