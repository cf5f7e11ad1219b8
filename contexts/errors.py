"""The exceptions raised when a context or its docs cannot be used."""


class ContextError(Exception):
    """The message names the cause and the fix."""


class Unreachable(ContextError):
    """The docs' address did not answer, or answered with an error."""


class NotAPage(ContextError):
    """A file in a docs folder is left out on purpose, and not because it cannot be read."""
