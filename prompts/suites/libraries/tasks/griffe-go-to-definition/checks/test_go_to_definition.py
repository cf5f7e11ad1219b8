import pytest

FILES = {
    "atlas/__init__.py": "import not_installed\nfrom .views import Map\nfrom .maths import *\n",
    "atlas/views/__init__.py": "from ._flat import FlatMap as Map\n",
    "atlas/views/_flat.py": "ZOOM = 3\n\n\nclass FlatMap: ...\n",
    "atlas/maths.py": "__all__ = ['distance']\ndef distance(): ...\ndef bearing(): ...\n",
}


@pytest.fixture
def folder(tmp_path):
    for name, source in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(source)
    return str(tmp_path)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("atlas.Map", ("atlas.views._flat.FlatMap", 4)),
        ("atlas.distance", ("atlas.maths.distance", 2)),
        ("atlas.maths.bearing", ("atlas.maths.bearing", 3)),
        ("atlas.bearing", None),
        ("atlas.Globe", None),
    ],
)
def test_definition(solution, folder, name, expected):
    assert solution.definition(folder, name) == expected
