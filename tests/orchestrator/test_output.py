import os

import pytest

from orchestrator.errors import BadInput
from orchestrator.output import write_new
from prompts.files import Executable, read_folder

FIRST = [("new/deep/a.txt", b"a"), ("old/run.sh", Executable(b"b"))]


@pytest.fixture
def out(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/mine.txt").write_bytes(b"mine")
    return tmp_path


def tree(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))


def test_files_are_written_beside_those_that_are_there(out):
    assert write_new(out, FIRST) == ["new/deep/a.txt", "old/run.sh"]
    assert read_folder(out, ".") == {"old/mine.txt": b"mine", **dict(FIRST)}
    assert os.access(out / "old/run.sh", os.X_OK)


@pytest.mark.parametrize(
    ("last", "said"),
    [("old/mine.txt", "already exists"), ("old/mine.txt/x", "cannot write"), ("../x", "leads out of")],
)
def test_after_a_refusal_the_folder_is_as_it_was(out, last, said):
    with pytest.raises(BadInput, match=said):
        write_new(out, [*FIRST, (last, b"theirs")])
    assert tree(out) == ["old", "old/mine.txt"]
    assert (out / "old/mine.txt").read_bytes() == b"mine"


def test_an_interruption_leaves_no_folder(tmp_path):
    def interrupted():
        yield from FIRST
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_new(tmp_path / "out", interrupted())
    assert tree(tmp_path) == []
