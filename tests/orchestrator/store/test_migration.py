import pytest

from orchestrator.store.migration import current_scoring
from orchestrator.store.records import Scoring

TRACEBACK = 'Traceback (most recent call last):\n  File "x.py", line 3, in <module>\nOSError: [Errno 2] gone'
NAMED = {"type": "OSError", "message": "[Errno 2] gone"}


@pytest.mark.parametrize(
    ("stored", "frames", "from_system"),
    [(None, (("x.py", 3),), True), (NAMED, (("x.py", 3),), True), (NAMED | {"frames": []}, (), False)],
)
def test_frames_are_read_from_the_text_only_where_a_scoring_states_none(stored, frames, from_system):
    measures = {"run": {"value": 0, "evidence": TRACEBACK, "failure": stored}}
    scoring = Scoring(time="2026-01-01T00:00:00Z", measures=measures, passed=False, conditions={"rules": 2})
    failure = current_scoring(scoring, None).failure

    assert (str(failure), failure.frames, failure.from_system) == (
        "OSError: [Errno 2] gone",
        frames,
        from_system,
    )
