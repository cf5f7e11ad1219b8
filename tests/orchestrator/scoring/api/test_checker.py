from concurrent.futures import ThreadPoolExecutor

import pytest

from contexts.corpus.pages import Corpus, Page
from orchestrator.docs.audit.stale import Stale, check_examples
from orchestrator.docs.audit.stale_python import PythonExamples
from orchestrator.ecosystems.registry import api_checker
from orchestrator.errors import ScoringError
from orchestrator.sandbox.confinement import Sandbox
from prompts.suite import ApiRules
from tests.fakes.shop import install_shop


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    return install_shop(tmp_path_factory.mktemp("shop"))


@pytest.fixture(scope="module")
def checker(environment):
    with api_checker(environment, Sandbox.detect()) as made:
        yield made


def check(checker, code, local=None, **rules):
    source = f"import shop\n{code}"
    found = checker.check(source, file="main.py", modules=["shop"], local=local, rules=ApiRules(**rules))
    assert found.unparsable is None
    return found


def symbols(checker, code, **more):
    return [misuse.symbol for misuse in check(checker, code, **more).misuses]


@pytest.mark.parametrize(
    ("code", "symbol", "nearest"),
    [
        ("import shop.monee", "shop.monee", "shop.money"),
        ("from shop import Money", "shop.Money", "shop.money.Money"),
        ("from shop.cash import Money", "shop.cash", "shop.money.Money"),
        ("shop.Kart()", "shop.Kart", "shop.Cart"),
        ("shop.Cart().add(1).ad(2)", "shop.Cart.ad", "shop.Cart.add"),
        ("shop.Cart(ownr=1)", "shop.Cart(ownr=)", "shop.Cart(owner=)"),
        ("shop.open_cart().add(1, counts=2)", "shop.Cart.add(counts=)", "shop.Cart.add(count=)"),
        ("shop.Cart().total.round()", "shop.money.Money.round", "shop.money.Money.rounded"),
        ("shop.find().first().labels", "shop.Item.labels", "shop.Item.label"),
        ("for i in shop.Cart().items(): i.labels", "shop.Item.labels", "shop.Item.label"),
        ("with shop.Cart() as c: c.ad", "shop.Cart.ad", "shop.Cart.add"),
        ("with shop.session() as c: c.ad", "shop.Cart.ad", "shop.Cart.add"),
        ("async def f(): (await shop.connect()).ad", "shop.Cart.ad", "shop.Cart.add"),
        ("def f(c: 'shop.Cart'): c.ad", "shop.Cart.ad", "shop.Cart.add"),
        ("def f(): c.ad\nc = shop.Cart()", "shop.Cart.ad", "shop.Cart.add"),
        ("class Mine(shop.Cart): pass\nMine().ad", "shop.Cart.ad", "shop.Cart.add"),
        ("c = shop.Cart()\nfor i in x: c = c.add(i)\nc.ad", "shop.Cart.ad", "shop.Cart.add"),
        ("from shop import *\nCart().ad", "shop.Cart.ad", "shop.Cart.add"),
        ("try: shop.Cart().ad\nexcept Exception: pass", "shop.Cart.ad", "shop.Cart.add"),
        ("try: from shop import Kart\nexcept ImportError: raise", "shop.Kart", "shop.Cart"),
        ("shop.wrap(x, keep=True).ad\nshop.wrap(x).addd", "shop.Cart.addd", "shop.Cart.add"),
        ("shop.Cart().gift.labels", "shop.Item.labels", "shop.Item.label"),
        ("async def f():\n  async for i in shop.Feed(): i.labels", "shop.Item.labels", "shop.Item.label"),
        ("class Mine(shop.Cart): size = 1\nMine(ownr=1)", "shop.Cart(ownr=)", "shop.Cart(owner=)"),
        ("class Mine(shop.Cart):\n  @classmethod\n  def f(kind): kind().ad", "shop.Cart.ad", "shop.Cart.add"),
        ("class Mine(shop.Cart):\n  def f(_self): _self.ad", "shop.Cart.ad", "shop.Cart.add"),
        ("def f(r: shop.Receipt): ...", "shop.Receipt", None),
        ("shop.Strict().anything", "shop.Strict.anything", None),
        ("shop.price(1, duty=2)", "shop.price(duty=)", None),
    ],
)
def test_a_misuse_has_its_symbol_and_the_nearest_real_name(checker, code, symbol, nearest):
    assert [(one.symbol, one.nearest) for one in check(checker, code).misuses] == [(symbol, nearest)]


@pytest.mark.parametrize(
    "code",
    [
        "shop.lazy(1); shop.plots.bar; shop.money.Money",
        "shop.Loose().anything",
        "from shop import Scanner",
        "shop.till.append(1)",
        "shop.Route().t",
        "class Mine(shop.Maker): pass\nMine().label()",
        "async def f(): [i.label async for i in shop.Feed()]",
        "class Mine(shop.Form): size = 1\nMine(size=2)",
        "class Mine(shop.Cart):\n    def resolve(row, info): row.anything",
        "class Mine(shop.Cart):\n    @staticmethod\n    def of(cls: shop.Item): cls.label()",
        "shop.Filled().stock",
        "shop.Compiled().label\nclass Mine(shop.Compiled): pass\nMine().label",
        "shop.find(colour=1); shop.price(1, vat=2)",
        "shop.Cart().owner.anything",
        "shop.Cart().spare.anything",
        "shop.find().first().pages()",
        "c = shop.Cart()\nc = other()\nc.anything",
        "c = shop.Cart()\nif x: c = other()\nc.anything",
        "c = shop.Cart() if x else shop.Item()\nc.label",
        "c = shop.Cart()\nfor i in x:\n    if i: c.anything\n    c = other()",
        "c = shop.Cart()\ndef f():\n    global c\n    c = other()\nf()\nc.anything",
        "c = shop.Cart()\ndef f(c): c.anything\n[c.anything for c in x]",
        "c = shop.Cart()\nc.note = 1\nc.note",
        "try: from shop import Kart\nexcept ImportError: from shop import Cart",
        "try: from shop import Cart\nexcept ImportError: from shop.old import Cart",
        "if hasattr(shop, 'new'): shop.new()\nelse: shop.old()",
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING: from shop import Stub",
        "import not_installed.anything\nfrom shop.extra import anything",
        "import shop.__main__\nshop.__main__.anything",
        "class Mine(shop.Cart, Unknown): pass\nMine(any=1).anything",
        "import shop_plugin\nshop.Cart().gift_wrap()",
        "def f(): shop.Cart().gift_wrap()\ndef g(): import shop_plugin",
        "# shop.gone\n'shop.gone'",
    ],
)
def test_what_works_or_cannot_be_known_is_no_misuse(checker, code):
    assert symbols(checker, code) == []


def test_an_annotation_that_is_never_evaluated_may_name_a_type_of_the_stubs(checker):
    source = "from __future__ import annotations\nimport shop\ndef f(a: shop.Receipt, b: shop.Kart): ..."
    assert [one.symbol for one in checker.check(source, modules=["shop"]).misuses] == ["shop.Kart"]


def test_a_misuse_in_a_chain_has_the_line_of_its_own_link(checker):
    (misuse,) = check(checker, "(shop.Cart()\n  .add(1)\n  .ad(2)\n  .add(3))").misuses
    assert (misuse.file, misuse.line, misuse.kind) == ("main.py", 4, "attribute")


def test_a_scripts_own_modules_shadow_the_library_and_are_checked_too(checker):
    assert symbols(checker, "shop.anything", local={"shop.py": b""}) == []
    local = {"parts.py": b"import shop\ncart = shop.Cart()\nshop.gone"}
    found = check(checker, "from parts import cart\ncart.ad", local=local, require=["shop.Cart"])
    assert [(one.file, one.line) for one in found.misuses] == [("main.py", 3), ("parts.py", 3)]
    assert found.missing == ()


@pytest.mark.parametrize(
    ("code", "rule", "met"),
    [
        ("from shop import Basket as B\nB()", "shop.Cart", True),
        ("from shop import Cart  # Cart()\n'shop.Cart'", "shop.Cart", False),
        ("shop.Cart().clear()", "shop._core.Container.clear", True),
        ("def f(c): c.add(1)", "shop.Cart.add", True),
        ("set().add(1); {1}.add(2); s = []; s.clear()", "shop.Cart.clear", False),
        ("shop.Cart().total.rounded()", "shop.Cart.total.rounded", True),
        ("shop.price(1, tax=2)", "shop.price(tax=)", True),
        ("shop.price(1, 2)", "shop.price(tax=)", True),
        ("shop.price(1)", "shop.price(tax=)", False),
        ("def f(c): c.pack(1, wrapped=True)", "shop.Cart.pack(wrapped=)", True),
        ("def f(c): c.pack(1, True)", "shop.Cart.pack(wrapped=)", False),
        ("shop.OTHER", "shop.LIMIT", False),
        ("from shop.money import Money\nMoney()", "shop.money", True),
        ("shop.Item()", ("shop.Cart", "shop.Item"), True),
    ],
)
def test_a_requirement_is_met_by_the_object_whatever_it_is_called(checker, code, rule, met):
    assert check(checker, code, require=[rule]).missing == (() if met else (rule,))


def test_only_a_certain_use_of_a_forbidden_symbol_counts(checker):
    forbid = ["shop.legacy", "shop.price(vat=)", "shop.Cart.clear"]
    assert symbols(checker, "from shop import legacy\nshop.price(1, tax=1)\nx.clear()", forbid=forbid) == []
    code = "from shop import legacy as old\nold()\nshop.price(1, vat=1)\nshop.Basket().clear()"
    assert symbols(checker, code, forbid=forbid) == forbid
    assert symbols(checker, "try: shop.legacy()\nexcept Exception: pass", forbid=forbid) == ["shop.legacy"]


def test_the_public_api_lists_each_object_once(checker):
    api = {symbol.name: symbol for symbol in checker.public_api(["shop"])}
    assert api["shop.Cart"].aliases == ("shop.Basket",)
    assert (api["shop.Cart.add"].kind, api["shop.Cart.add"].signature) == ("method", "(item, *, count=1)")
    assert {"shop.Cart.clear", "shop.money.Money.rounded"} < set(api)
    assert not [name for name in api if "._" in name]


def test_files_read_as_python_reads_them(checker):
    assert checker.check(b"\xef\xbb\xbfimport shop\r\nshop.gone\r\n").misuses[0].line == 2
    assert checker.check(b"# coding: latin-1\nimport shop\nx = '\xe9'").unparsable is None
    assert all(checker.check(source).unparsable for source in (b"def (", b"\xff\xfe", b"a\0b"))


def test_the_script_is_not_run_and_cannot_affect_the_next(checker):
    scripts = ["import shop_plugin, os\nos._exit(1)", "shop.Cart().gift_wrap()"] * 3
    with ThreadPoolExecutor(3) as pool:
        assert (
            list(pool.map(lambda code: symbols(checker, code), scripts)) == [[], ["shop.Cart.gift_wrap"]] * 3
        )


def test_an_import_that_hangs_or_crashes_is_an_error_and_the_next_check_works(checker, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ScoringError, match="2 s"):
        patch.setattr("orchestrator.ecosystems.api.SECONDS", 2)
        checker.check("import shop_slow")
    with pytest.raises(ScoringError, match="ended its process"):
        check(checker, "import shop_crash")
    assert symbols(checker, "shop.gone") == ["shop.gone"]


def test_a_library_that_cannot_be_imported_is_an_error_and_not_a_clean_result(checker):
    with pytest.raises(ScoringError, match="an_optional_package"):
        checker.check("x = 1", modules=["shop.extra"])


def stale_in(checker, *pages):
    corpus = Corpus(title="Shop", source="docs", pages=pages)
    return list(check_examples(corpus, checker, PythonExamples(corpus, ["shop"], []), []).stale)


def test_blocks_of_a_page_share_names_and_a_stale_line_is_the_one_to_edit(checker):
    first = "```python\nimport shop as sh\ncart = sh.Cart()\n```\nThen:\n```pycon\n>>> cart.ad(1)\n```\n"
    second = "```python\ncart.ad(1)\nsh.Kart()\n```\n```python\nfrom shop import Money\nif <this>:\n```\n"
    pages = (
        Page(
            path="a.md", title="A", text=first, source="a.rst", origins=((1, "a.rst", 1), (6, "part.rst", 20))
        ),
        Page(path="b.md", title="B", text=second, source="b.md"),
    )
    assert stale_in(checker, *pages) == [
        Stale("a.md", 21, "part.rst", "shop.Cart.ad", "shop.Cart.add", "python"),
        Stale("b.md", 3, "b.md", "shop.Kart", "shop.Cart", "python"),
        Stale("b.md", 6, "b.md", "shop.Money", "shop.money.Money", "python"),
    ]


def test_a_name_that_fragments_use_loosely_is_not_stale(checker):
    blocks = ["import shop\nshop.Item().label()\nthing = shop.Cart()", "thing.label()", "shop.Cart().label()"]
    page = Page(
        path="a.md", title="A", text="".join(f"```python\n{one}\n```\n" for one in blocks), source="a.md"
    )
    found = stale_in(checker, page)
    assert [(one.line, one.symbol) for one in found] == [(10, "shop.Cart.label")]
