import re

import pytest


@pytest.fixture
def convert(run_script, tmp_path):
    (tmp_path / "cat.raw").touch()
    (tmp_path / "album").mkdir()
    return lambda name, *options: run_script(tmp_path / name, *options)


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("cat.raw", "cat.raw 80 png"),
        ("cat.raw --quality 100 --jpeg", "cat.raw 100 jpeg"),
        ("cat.raw --png --quality 1", "cat.raw 1 png"),
    ],
)
def test_accepted(convert, line, printed):
    done = convert(*line.split())
    assert (done.returncode, done.stdout.strip()) == (0, printed)


@pytest.mark.parametrize(
    "line", ["dog.raw", "album", "cat.raw --quality 0", "cat.raw --quality 101", "cat.raw --png --jpeg"]
)
def test_refused(convert, line):
    done = convert(*line.split())
    assert done.returncode != 0
    assert not re.search(r"^\S+ \d+ (png|jpeg)$", done.stdout, re.MULTILINE)
