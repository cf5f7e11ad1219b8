import httpx2
from fastmcp import FastMCP
from fastmcp.server.providers.openapi import MCPType, RouteMap


def bridge(spec, base_url, token):
    client = httpx2.AsyncClient(base_url=base_url, headers={"Authorization": f"Bearer {token}"})
    routes = [
        RouteMap(pattern=r"^/internal/", mcp_type=MCPType.EXCLUDE),
        RouteMap(methods=["GET"], mcp_type=MCPType.TOOL),
        RouteMap(mcp_type=MCPType.EXCLUDE),
    ]
    return FastMCP.from_openapi(spec, client=client, route_maps=routes)
