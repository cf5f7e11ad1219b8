"""The control: the task alone."""

from contexts.attachment import Attachment
from contexts.context import Options, Services
from contexts.library import Library


class Nothing(Options):
    """No docs."""

    def prepare(self, library: Library, services: Services) -> Attachment:
        return Attachment()
