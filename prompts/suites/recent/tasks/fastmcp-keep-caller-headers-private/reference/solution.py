from fastmcp import FastMCP


def make_server(spec, client, names):
    return FastMCP.from_openapi(spec, client=client, forward_client_headers=names)
