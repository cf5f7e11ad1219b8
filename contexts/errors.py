"""How a context, or the docs behind it, says that it cannot be used."""


class ContextError(Exception):
    """The message names the cause and the fix."""


class Unreachable(ContextError):
    """The docs' address did not answer, or answered with an error."""
