from fastmcp import FastMCP


def combine(servers):
    combined = FastMCP("combined")
    for label, server in servers.items():
        combined.mount(server, prefix=label)
    return combined
