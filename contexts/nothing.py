"""The `none` context: the control, in which the assistant gets no docs."""

from contexts.attachment import Attachment
from contexts.context import Context, Services
from contexts.library import Library


class Nothing(Context):
    """No docs."""

    def prepare(self, library: Library, services: Services) -> Attachment:
        return Attachment()
