import pytest

from orchestrator.ecosystems.environments import library_environment
from orchestrator.errors import BadInput, ScoringError
from prompts.suite import ApiRules, LibrarySpec
from tests.orchestrator.scoring.rig import rig, task, values

TOOLZ = LibrarySpec(name="toolz", requirements=("toolz",), modules=("toolz",), preload=("toolz",))
PYDANTIC = LibrarySpec(
    name="pydantic", requirements=("pydantic>=2.11,<3",), modules=("pydantic",), preload=("pydantic",)
)
START = "import sys, toolz; from collections import Counter\n"
FALLBACK = "try:\n from toolz import frequencies, invented\nexcept ImportError:\n"
COUNTS = {"test_it.py": "def test_it(solution): assert solution.count('aa') == {'a': 2}"}


@pytest.fixture(scope="module")
def scoring():
    with rig() as made:
        yield made


def requiring(*metrics, symbol="toolz.frequencies", **fields):
    return task(*(metrics or ("run",)), "api", api=ApiRules(require=(symbol,)), **fields)


@pytest.mark.parametrize(
    "source",
    [
        "def never(): return toolz.frequencies('a')",
        "never = lambda: toolz.frequencies('a')",
        "if False: toolz.frequencies('a')",
        "print(toolz.frequencies('a') if sys.argv[1:] else Counter('a'))",
        "toolz.frequencies",
        "_ = [toolz.frequencies]",
        "print(toolz.frequencies, f'{toolz.frequencies.__name__}')",
        "assert toolz.frequencies is not None and toolz.frequencies",
        "count = toolz.frequencies\ndef never(): count('a')",
        "def never(x: toolz.frequencies): pass",
        "sys.exit(0)\ntoolz.frequencies('a')",
        "import os; os._exit(0)\ntoolz.frequencies('a')",
        FALLBACK + " frequencies = None\nprint(frequencies('a') if frequencies else Counter('a'))",
        FALLBACK + " frequencies = Counter\nprint(frequencies('a'))",
        FALLBACK + " def frequencies(x): return Counter(x)\ndef main(): print(frequencies('a'))\nmain()",
        FALLBACK + " print(Counter('a'))\nelse:\n print(frequencies('a'))",
    ],
)
def test_a_required_symbol_that_is_named_but_not_used_is_missing(scoring, source):
    found = scoring.score(START + source, requiring(), spec=TOOLZ)

    assert values(found) == {"run": 1, "api": 0}
    assert (found.passed, found.missing_symbols) == (False, ("toolz.frequencies",))


@pytest.mark.parametrize(
    "source",
    [
        "print('é', toolz.frequencies('a'))",
        "print(f'{toolz.frequencies([1])}')",
        "print(list(map(toolz.frequencies, ['a'])))",
        "ways = {'a': toolz.frequencies}\nways['a']('a')",
        "getattr(toolz, 'frequencies')('a')",
        "def f(x):\n from toolz import frequencies as g\n return toolz.pipe(x, g)\nf('a')",
        "try:\n from toolz import frequencies\nexcept ImportError:\n frequencies = Counter\nfrequencies('a')",
        "import asyncio\nasync def f():\n await asyncio.sleep(0)\n toolz.frequencies('a')\nasyncio.run(f())",
        "import threading\nthreading.Thread(target=lambda: toolz.frequencies('a')).start()",
        "import _thread, time\n_thread.start_new_thread(lambda: [toolz.frequencies('a'), time.sleep(9)], ())",
        "import multiprocessing as m\ndef f(): toolz.frequencies('a')\n"
        "if __name__ == '__main__': p = m.get_context('spawn').Process(target=f); p.start(); p.join()",
        "import subprocess\nif sys.argv[1:]: toolz.frequencies('a')\n"
        "else: subprocess.run([sys.executable, __file__, 'x'], env={})",
        "import atexit\n@atexit.register\ndef f(): toolz.frequencies('a')",
        "sys.settrace(None)\ntoolz.frequencies('a')",
        "import helper",
    ],
)
def test_every_real_use_counts(scoring, source):
    others = {"helper.py": "import toolz\ntoolz.frequencies('a')"}
    found = scoring.score(START + source, requiring(), spec=TOOLZ, others=others)

    assert found.passed, found.measures


@pytest.mark.parametrize(
    ("symbol", "source"),
    [
        ("pydantic.BaseModel", "class A(p.BaseModel): pass"),
        ("pydantic.PositiveInt", "class A(p.BaseModel):\n x: p.PositiveInt"),
        ("pydantic.Field", "@p.validate_call\ndef f(x: Annotated[int, p.Field(gt=0)]): pass"),
        ("pydantic.StrictInt", "Strict = list[p.StrictInt]\ndef f(x: Strict): return 1\nf([1])"),
        ("pydantic.validate_call", "@p.validate_call\ndef f(): pass"),
        ("pydantic.ValidationError", "try: print(1)\nexcept p.ValidationError: pass"),
        ("pydantic.VERSION", "print(p.VERSION)"),
        ("pydantic.BaseModel.model_fields_set", "class A(p.BaseModel): pass\nA().model_fields_set"),
        ("pydantic_core.to_json", "import pydantic_core\npydantic_core.to_json(1)"),
        ("pydantic.TypeAdapter.dump_json(indent=)", "(p.TypeAdapter(int)\n .dump_json(1, indent=1))"),
    ],
)
def test_each_kind_of_symbol_counts_only_where_its_code_is_reached(scoring, symbol, source):
    start = "from __future__ import annotations\nfrom typing import Annotated\nimport pydantic as p\n"
    given = requiring(symbol=symbol)

    assert scoring.score(start + source, given, spec=PYDANTIC).passed
    assert values(scoring.score(f"{start}exit()\n{source}", given, spec=PYDANTIC)) == {"run": 1, "api": 0}


def test_a_use_while_the_script_is_checked_counts(scoring):
    given = requiring("run", "behaviour", checks=COUNTS)
    for source in ("def count(x): return toolz.frequencies(x)", "count = toolz.frequencies"):
        assert scoring.score(START + source, given, spec=TOOLZ).passed
    junk = START + "count = Counter\ndef never(x): return toolz.frequencies(x)"
    assert values(scoring.score(junk, given, spec=TOOLZ)) == {"run": 1, "api": 0, "behaviour": 1}


def test_a_script_that_a_check_runs_as_a_program_is_watched(scoring):
    checks = {"test_it.py": "def test_it(run_script): assert '2' in run_script('aa').stdout"}
    given = requiring("behaviour", checks=checks)
    source = START + "print(toolz.frequencies('aa') if sys.argv[{}:] else Counter('aa'))"

    assert scoring.score(source.format(1), given, spec=TOOLZ).passed
    assert values(scoring.score(source.format(2), given, spec=TOOLZ)) == {"api": 0, "behaviour": 1}


def test_a_task_that_is_not_run_or_checked_keeps_the_static_rule(scoring):
    assert scoring.score(START + "def f(): toolz.frequencies('a')", requiring("import"), spec=TOOLZ).passed


def test_a_crash_before_the_use_costs_api_only_if_the_trial_would_pass_otherwise(scoring):
    source = START + "1 / 0\ntoolz.frequencies('a')"

    assert values(scoring.score(source, requiring(), spec=TOOLZ)) == {"run": 0, "api": 1}
    with rig(pass_on=("api",)) as api_alone:
        assert api_alone.score(source, requiring(), spec=TOOLZ).passed is False
        assert api_alone.score(START + "toolz.frequencies('a')\n1 / 0", requiring(), spec=TOOLZ).passed


@pytest.mark.parametrize("failing", ["api", "behaviour"])
def test_a_scorers_error_is_not_taken_for_an_unused_symbol(scoring, monkeypatch, failing):
    def fail(_):
        raise ScoringError("out of order")

    source = START + "def count(x): return toolz.frequencies(x)"
    given = requiring("run", "behaviour", checks=COUNTS)
    with monkeypatch.context() as patch:
        patch.setattr(f"orchestrator.scoring.metrics.{failing}.measure", fail)
        first = scoring.score(source, given, spec=TOOLZ)

    assert (first.passed, values(first)["api"]) == (None, None)
    assert scoring.score(source, given, spec=TOOLZ, keep=first).passed


PYDANTIC_1 = """\
from pydantic import BaseModel, validator
class User(BaseModel):
    name: str
    class Config:
        orm_mode = True
    @validator("name")
    def named(cls, value): return value
user = User.parse_obj({"name": "A"})
def never(): return User(name="B").dict()
"""


def test_pydantic_1_code_is_recorded_as_deprecated_and_fails_where_that_is_asked_for(scoring):
    def lines(found):
        return [one.line for one in found.deprecations]

    found = scoring.score(PYDANTIC_1, task("run", "api"), spec=PYDANTIC)
    assert (found.passed, lines(found)) == (True, [2, 6, 8, 9])
    assert found.deprecations[-1].symbol == "pydantic.BaseModel.dict"
    assert "use `model_dump`" in found.deprecations[-1].message

    strict = scoring.score(PYDANTIC_1, task("run", "api", fail_on_deprecated=True), spec=PYDANTIC)
    assert (strict.passed, values(strict)) == (False, {"run": 1, "api": 0})
    with rig(fail_on_deprecated=True) as study:
        assert study.score(PYDANTIC_1, task("run"), spec=PYDANTIC).passed is False
        current = "import pydantic\nclass A(pydantic.BaseModel): pass\nA().model_dump()"
        modern = study.score(current, task("run", "api"), spec=PYDANTIC)
        assert (modern.passed, modern.deprecations) == (True, ())


def test_only_the_librarys_warnings_that_the_script_causes_count_though_it_hides_them(scoring):
    source = """\
        import warnings, sys, pydantic
        warnings.warn("my own", DeprecationWarning)
        import datetime; datetime.datetime.utcnow(); import locale; locale.getdefaultlocale()
        warnings.simplefilter("ignore")
        class A(pydantic.BaseModel): pass
        def dump(model): return model.dict()
        if sys.argv[1:]: (lambda model: model.json())(A())
    """
    check = (
        "def test_it(solution, run_script): solution.dump(solution.A()); solution.A().copy(); run_script(1)"
    )
    found = scoring.score(source, task("run", "behaviour", checks={"test_it.py": check}), spec=PYDANTIC)

    assert [(one.file, one.line) for one in found.deprecations] == [("solution.py", 6), ("solution.py", 7)]
    assert "solution.py:2: DeprecationWarning: my own" in found.measures["run"].evidence


@pytest.mark.parametrize("python", ["3.9", "3.12", "3.13"])
def test_use_is_seen_on_other_versions_of_python(scoring, python):
    spec = TOOLZ.model_copy(update={"python": python})
    try:
        library_environment(spec)
    except BadInput as error:
        pytest.skip(str(error))
    given = requiring("run", "behaviour", checks=COUNTS)
    source = START + "def count(x):\n if len(x) == {}:\n  return toolz.frequencies(x)\n return Counter(x)"
    fallback = START + FALLBACK + " frequencies = Counter\ndef count(x):\n return frequencies(x)"

    assert scoring.score(source.format(2), given, spec=spec).passed
    for junk in (source.format(3), fallback)[: 1 if python == "3.9" else 2]:
        assert values(scoring.score(junk, given, spec=spec)) == {"run": 1, "api": 0, "behaviour": 1}


PEEWEE = LibrarySpec(
    name="peewee", requirements=("peewee>=3.17,<4",), modules=("peewee",), preload=("peewee",)
)
HANDS_OVER = {
    "test_it.py": "import peewee\ndef test_it(solution): solution.upgrade(peewee.SqliteDatabase(':memory:'))"
}
OWN = "class Own:\n def atomic(self, **_): pass\n"


@pytest.mark.parametrize("python", [None, "3.12"])
def test_what_ran_decides_for_code_that_is_handed_a_library_object(scoring, python):
    spec = PEEWEE.model_copy(update={"python": python})
    try:
        library_environment(spec)
    except BadInput as error:
        pytest.skip(str(error))
    atomic, keyword = "peewee.Database.atomic", "peewee.Database.execute_sql(params=)"
    cases = {
        (atomic, "def upgrade(db):\n with db.atomic(): pass"): True,
        (atomic, "def upgrade(db): (lambda x: x)(db).atomic()"): True,
        (atomic, "def upgrade(db): getattr(db, 'cimota'[::-1])()"): True,
        (keyword, "def upgrade(db): db.execute_sql('select ?', params=[1])"): True,
        (
            "peewee.Database.in_transaction",
            "def upgrade(db): list(map(lambda d: d.in_transaction(), [db]))",
        ): True,
        (keyword, "def upgrade(db): db.execute_sql('select ?', [1])"): True,
        (keyword, "def upgrade(db): db.execute_sql('select 1')"): False,
        (atomic, "def upgrade(db): pass\ndef never(db): db.atomic()"): False,
        (atomic, OWN + "import peewee\ndef upgrade(db, f=lambda x: x.atomic()): f(Own())"): False,
        (atomic, OWN + "import peewee\ndef upgrade(db): (lambda x: x)(Own()).atomic()"): False,
        ("peewee.Database.connect", "def upgrade(db): db.execute_sql('select 1')"): False,
    }
    for (symbol, source), used in cases.items():
        found = scoring.score(source, requiring("behaviour", symbol=symbol, checks=HANDS_OVER), spec=spec)
        assert (values(found), found.missing_symbols) == (
            {"api": used, "behaviour": 1},
            (symbol,) * (not used),
        ), source


def test_an_async_or_decorated_method_of_a_handed_object_counts(scoring):
    spec = LibrarySpec(name="httpx", requirements=("httpx<1",), modules=("httpx",), preload=("httpx",))
    check = """
        import httpx
        async def test_it(solution):
            transport = httpx.MockTransport(lambda _: httpx.Response(200))
            await solution.fetch([httpx.AsyncClient(transport=transport)])
    """
    get = "async def fetch(clients, url='http://localhost'): await clients.pop().get(url)"
    stream = "async def fetch(clients):\n async with clients.pop().stream('GET', 'http://localhost'): pass"
    for name, passes in (("get", [True, False]), ("stream", [False, True])):
        given = requiring("behaviour", symbol=f"httpx.AsyncClient.{name}", checks={"test_it.py": check})
        assert [scoring.score(source, given, spec=spec).passed for source in (get, stream)] == passes


def test_checks_that_never_reach_the_references_use_are_a_fault_of_the_suite(scoring):
    reference = {"solution.py": (START + "count = Counter\ndef other(): toolz.frequencies('a')").encode()}
    given = requiring("behaviour", checks=COUNTS, reference=reference)

    assert "toolz.frequencies" in scoring.scorer.fault_of_the_checks(given, TOOLZ, library_environment(TOOLZ))
