"""Read the secrets that an MCP server needs from environment variables."""

import os
import re

from contexts.attachment import PYTHON, SITE_PACKAGES, HttpServer, StdioServer
from contexts.errors import ContextError

VARIABLE = re.compile(r"\$\{([A-Za-z_]\w*)\}")


def secret_names(server: StdioServer | HttpServer) -> list[str]:
    if isinstance(server, StdioServer):
        named, texts = server.secrets, list(server.env.values())
    else:
        named, texts = (), [server.url, *server.headers.values()]
    found = [match for text in texts for match in VARIABLE.finditer(text)]
    return list(dict.fromkeys([*named, *(m[1] for m in found if m[0] not in (PYTHON, SITE_PACKAGES))]))


def secret_values(server: StdioServer | HttpServer) -> dict[str, str]:
    values = {name: os.environ.get(name, "").strip() for name in secret_names(server)}
    if missing := [name for name, value in values.items() if not value]:
        raise ContextError(
            f'the MCP server "{server.name}" needs {" and ".join(missing)}. Export a value for each.'
        )
    return values


def expand(text: str, secrets: dict[str, str]) -> str:
    return VARIABLE.sub(lambda match: secrets.get(match[1], match[0]), text)
