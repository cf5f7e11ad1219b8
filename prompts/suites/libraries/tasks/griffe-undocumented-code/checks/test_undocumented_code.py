import pytest

FILES = {
    "farm/__init__.py": "from not_installed import Tractor\nfrom farm.barn import feed\nSIZE = 3\n",
    "farm/barn.py": '''
def feed(): ...
def milk():
    """Milk the cows."""
def _count(): ...
class Stall:
    def __init__(self): ...
    def clean(self):
        """Clean it."""
    def lock(self): ...
class Pen(Stall):
    """A small stall."""
class _Loft:
    def climb(self): ...
''',
    "farm/_tools.py": "def sharpen(): ...\n",
    "farm/fields/__init__.py": "",
    "farm/fields/north.py": "import os\nasync def plough(): ...\n",
}


@pytest.fixture
def folder(tmp_path):
    for name, source in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(source)
    return str(tmp_path)


def test_only_visible_definitions_are_reported(solution, folder):
    assert solution.undocumented(folder, "farm") == [
        "farm.barn.Stall",
        "farm.barn.Stall.lock",
        "farm.barn.feed",
        "farm.fields.north.plough",
    ]
