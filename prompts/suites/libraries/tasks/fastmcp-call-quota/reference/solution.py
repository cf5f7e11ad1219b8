from fastmcp.exceptions import ToolError
from fastmcp.server.middleware import Middleware


class Quota(Middleware):
    def __init__(self, limits):
        self.left = dict(limits)

    async def on_call_tool(self, context, call_next):
        name = context.message.name
        if name not in self.left:
            return await call_next(context)
        if self.left[name] <= 0:
            raise ToolError(f"{name}: quota used up")
        result = await call_next(context)
        self.left[name] -= 1
        return result


def add_quota(server, limits):
    server.add_middleware(Quota(limits))
