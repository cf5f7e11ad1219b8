from fastmcp import FastMCP
from fastmcp.server.providers.openapi import OpenAPIProvider


def make_server(spec, client, names):
    return FastMCP("API", providers=[OpenAPIProvider(spec, client, forward_client_headers=names)])
