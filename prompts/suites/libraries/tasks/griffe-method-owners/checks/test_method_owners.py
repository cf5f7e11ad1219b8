import pytest

FILES = {
    "zoo/__init__.py": "import not_installed\n",
    "zoo/base.py": """
class Animal:
    legs = 4
    def eat(self): ...
    def move(self): ...
    def call(self): ...
    def _digest(self): ...
    @property
    def age(self): ...
class Walker(Animal):
    def rest(self): ...
class Swimmer(Animal):
    def move(self): ...
    def rest(self): ...
""",
    "zoo/birds.py": """
from .base import Swimmer, Walker
class Duck(Walker, Swimmer):
    def call(self): ...
""",
}


@pytest.fixture
def folder(tmp_path):
    for name, source in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(source)
    return str(tmp_path)


def test_a_diamond_is_searched_in_pythons_order(solution, folder):
    assert solution.owners(folder, "zoo.birds.Duck") == {
        "call": "zoo.birds.Duck",
        "rest": "zoo.base.Walker",
        "move": "zoo.base.Swimmer",
        "eat": "zoo.base.Animal",
    }


def test_a_class_without_bases(solution, folder):
    assert solution.owners(folder, "zoo.base.Animal") == dict.fromkeys(
        ["eat", "move", "call"], "zoo.base.Animal"
    )
