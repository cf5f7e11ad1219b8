import json
import subprocess
import sys

import pytest

from assistants.builtin import inside


@pytest.fixture
def use(tmp_path):
    def use(name, **arguments):
        call = json.dumps([name, arguments]).encode()
        argv = [sys.executable, "-I", "-S", inside.__file__]
        done = subprocess.run(argv, input=call, capture_output=True, cwd=tmp_path)
        return done.returncode, done.stdout.decode()

    return use


def test_a_written_file_can_be_found_searched_and_read_in_parts(use):
    use("write_file", path="a/é.py", content="one\ntwo\nthree\n")
    assert use("glob", pattern="**/*.py") == (0, "a/é.py")
    assert use("grep", pattern="^tw") == (0, "a/é.py:2:two")
    assert use("read_file", path="a/é.py", offset=2, limit=1) == (
        0,
        "two\n\n[1 more lines. Read on with offset=3.]",
    )


def test_an_edit_keeps_the_rest_of_the_file_byte_for_byte(use, tmp_path):
    (tmp_path / "a").write_bytes(b"caf\xe9\r\nx\r\ny\r\n")
    assert use("edit_file", path="a", old="x\ny", new="z\ny")[0] == 0
    assert (tmp_path / "a").read_bytes() == b"caf\xe9\r\nz\r\ny\r\n"


def test_a_call_that_fails_tells_the_model_why(use, tmp_path):
    (tmp_path / "a").write_text("x x")
    assert use("edit_file", path="a", old="x", new="y") == (
        1,
        "`old` must occur once in a, and occurs 2 times.",
    )
    assert use("shell", command="echo no >&2; exit 3") == (1, "Exit status 3.\nno\n")
    assert "content" in use("write_file", path="b")[1]


def test_long_output_is_cut_and_says_so(use):
    assert use("shell", command="seq 99999")[1].endswith("[Cut at 100000 characters.]")
