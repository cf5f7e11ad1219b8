from fastmcp import FastMCP
from fastmcp.tools.tool_transform import ArgTransformConfig, ToolTransformConfig


async def make_front(backend, key):
    search = ToolTransformConfig(
        name="search",
        description="Search the handbook.",
        arguments={
            "q": ArgTransformConfig(name="text"),
            "n": ArgTransformConfig(name="limit", default=3),
            "api_key": ArgTransformConfig(hide=True, default=key),
        },
    )
    front = FastMCP.as_proxy(backend)
    front.add_tool_transformation("idx_qry", search)
    return front
