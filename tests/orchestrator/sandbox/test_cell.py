import tempfile
from pathlib import Path

from orchestrator.sandbox.cell import Limits
from orchestrator.sandbox.confinement import Sandbox


def test_a_readable_folder_in_tmp_does_not_count_against_the_disk_limit(confined):
    with (
        tempfile.TemporaryDirectory(dir="/tmp") as mounted,
        Sandbox.detect().cell(limits=Limits(disk=2**20)) as cell,
    ):
        Path(mounted, "large").write_bytes(bytes(2**21))
        cell.allow(Path(mounted))
        done = cell.run(["sh", "-c", f"test -s {mounted}/large && sleep 2.5"], timeout=60)
        assert (done.code, cell.breach) == (0, None)
