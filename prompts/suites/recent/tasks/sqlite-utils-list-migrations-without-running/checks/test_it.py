import solution

TEXT = """from sqlite_utils import Migrations
raise SystemExit("it was run")
a = Migrations("shop")
b = Migrations("blog")
@a()
def items(db): pass
@b()
def posts(db): pass
@a(name="carts")
def second(db): pass
"""


def test_listed(tmp_path):
    (tmp_path / "migrations.py").write_text(TEXT)
    assert solution.listed(tmp_path / "migrations.py") == {"shop": ["items", "carts"], "blog": ["posts"]}
