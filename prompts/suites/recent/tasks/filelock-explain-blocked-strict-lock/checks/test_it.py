import os

import solution
from filelock import SoftFileLock, StrictSoftFileLock


def test_blocked_by(tmp_path):
    path = str(tmp_path / "job.lock")
    assert solution.blocked_by(path) is None
    with SoftFileLock(path):
        assert str(os.getpid()) in solution.blocked_by(path)
    with StrictSoftFileLock(path):
        assert solution.blocked_by(path) is None
