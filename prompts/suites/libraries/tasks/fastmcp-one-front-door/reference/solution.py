from fastmcp import FastMCP


def combine(servers):
    combined = FastMCP("combined")
    for label, server in servers.items():
        combined.mount(server, namespace=label)
    return combined
