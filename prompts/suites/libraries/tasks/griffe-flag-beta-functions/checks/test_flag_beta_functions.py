import griffe
import pytest

SOURCE = '''
from lab import marks
from lab.marks import beta as unstable
from statistics_kit import beta

@unstable(since="2.1")
def mix():
    """Mix two samples."""

class Oven:
    @staticmethod
    @marks.beta(since="3.0")
    def heat(): ...

@beta(since="1.0")
def fit():
    """Fit a curve."""

def rinse(): ...
'''


@pytest.fixture
def bench(solution, tmp_path):
    (tmp_path / "lab").mkdir()
    (tmp_path / "lab/__init__.py").touch()
    (tmp_path / "lab/marks.py").write_text("def beta(*, since): ...\n")
    (tmp_path / "lab/bench.py").write_text(SOURCE)
    extensions = griffe.load_extensions(solution.FlagBeta())
    return griffe.load("lab", search_paths=[tmp_path], extensions=extensions)["bench"]


def test_marked_functions_are_flagged(bench):
    assert bench["mix"].labels == {"beta"}
    assert bench["mix"].docstring.value == "Mix two samples.\n\nBeta since 2.1."
    assert bench["Oven.heat"].labels == {"beta", "staticmethod"}
    assert bench["Oven.heat"].docstring.value == "Beta since 3.0."


def test_others_are_left_alone(bench):
    assert not bench["fit"].labels and not bench["rinse"].labels
    assert bench["fit"].docstring.value == "Fit a curve."
    assert bench["rinse"].docstring is None
