"""The errors that end a command, by the exit status that each stands for."""


class BadInput(Exception):
    """What was asked cannot be done, and nothing was spent. The message names the cause, then the fix."""


class Incomplete(Exception):
    """The work stopped part way, and what is missing can be done later."""
