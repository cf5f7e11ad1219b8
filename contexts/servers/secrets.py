"""Read the secrets that an MCP server needs from environment variables, and redact them."""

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


def redact(text: str, secrets: dict[str, str]) -> str:
    # A value of a few characters is no secret, and would be found in ordinary words.
    for name, value in sorted(secrets.items(), key=lambda item: -len(item[1])):
        text = text.replace(value, f"${{{name}}}") if len(value) >= 6 else text
    return text
