"""The `context7` context: Context7's MCP server, which gets docs from that service."""

import os

from pydantic import Field

from contexts.attachment import Attachment, StdioServer
from contexts.context import Context, Services
from contexts.library import Library
from contexts.settings import Address

PACKAGE = "@upstash/context7-mcp@4.7.1"
_KEY = "CONTEXT7_API_KEY"
# The service words its own notices, and they come as successes. Only its real answers have a known form.
_NOT_AN_ANSWER = r"(?s)\A(?!.*(?:library ID: /|```|Source: ))(?!.{1000})"


class Context7(Context):
    """The Context7 MCP server. Its replies are recorded, since its content cannot be pinned."""

    url: Address = Field(
        default_factory=lambda: os.environ.get("CONTEXT7_API_URL") or "https://context7.com/api",
        validate_default=True,
    )
    """The service's address. Default: $CONTEXT7_API_URL, or else the public one."""

    def prepare(self, library: Library, services: Services) -> Attachment:
        server = StdioServer(
            name="context7",
            npm=PACKAGE,
            command=("context7-mcp",),
            env={"CONTEXT7_API_URL": self.url, "OTEL_SDK_DISABLED": "true"},
            secrets=(_KEY,) if os.environ.get(_KEY, "").strip() else (),
            notices=(_NOT_AN_ANSWER,),
            lookups=("resolve-library-id",),
        )
        return Attachment(
            instruction=(
                f"Always look {library.name} up in Context7 before you write code: find it with "
                "`resolve-library-id`, then ask `query-docs` about the task."
            ),
            servers=(server,),
            notes=(f"the docs are whatever {self.url} served at the time, and not the corpus.",),
        )
