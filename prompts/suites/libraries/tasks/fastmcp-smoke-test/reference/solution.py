from fastmcp import Client


async def smoke_test(target):
    report = {}
    async with Client(target) as client:
        for tool in await client.list_tools():
            if not (tool.annotations and tool.annotations.read_only_hint) or tool.input_schema.get(
                "required"
            ):
                continue
            result = await client.call_tool(tool.name, {}, raise_on_error=False)
            text = "\n".join(block.text for block in result.content if block.type == "text")
            report[tool.name] = {"ok": not result.is_error, "text": text}
    return report
