import pytest

FILES = {
    "shop/__init__.py": "import not_installed\n",
    "shop/cart.py": """
LIMIT = 9
def add(item, /, count: int = 1, *, tags: list[str] | None = None, most=LIMIT, buyer: str): ...
def clear(): ...
""",
}


@pytest.fixture
def folder(tmp_path):
    for name, source in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(source)
    return str(tmp_path)


def test_each_argument_is_described(solution, folder):
    assert solution.arguments(folder, "shop.cart.add") == [
        {"name": "item", "type": None, "default": None, "by_name": False},
        {"name": "count", "type": "int", "default": "1", "by_name": False},
        {"name": "tags", "type": "list[str] | None", "default": "None", "by_name": True},
        {"name": "most", "type": None, "default": "LIMIT", "by_name": True},
        {"name": "buyer", "type": "str", "default": None, "by_name": True},
    ]


def test_no_arguments(solution, folder):
    assert solution.arguments(folder, "shop.cart.clear") == []
