"""Read a traceback that exists only as text: an earlier release's, or that of a program that a check ran."""

import re

from orchestrator.store.records import Failure

# A frame as Python prints it, and as pytest does with `--tb=short`.
_FRAME = re.compile(r'^(?:E +)?[ \t]*File "(.+)", line (\d+)|^(\S+\.py):(\d+): in ', re.M)
_TRACEBACK = re.compile(r"^(?:Traceback \(most recent|_____).*", re.M)


def with_printed_frames(failure: Failure, printed: str) -> Failure:
    """Add the frames of the last traceback in the text that names the failure's exception."""
    own = [part for part in _TRACEBACK.split(printed) if failure.type and failure.type in part]
    # A path is absolute where a check has started the script, and relative otherwise.
    frames = tuple(
        ((found[1] or found[3]).rpartition("/workspace/")[2], int(found[2] or found[4]))
        for found in _FRAME.finditer("".join(own[-1:]))
    )
    return failure.model_copy(update={"frames": frames, "from_system": "[Errno " in printed})
