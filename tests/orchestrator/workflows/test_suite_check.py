import pytest

from orchestrator.ecosystems.environments import library_environment
from orchestrator.errors import BadInput
from orchestrator.planning import suite_check
from prompts.suite import LibrarySpec, Suite
from tests.orchestrator.scoring.rig import sandbox, task

# From version 8.2 on, pytest makes a test class with the name of a method that it does not have.
OLD_CLASS = """
    import solution
    from tornado.testing import AsyncTestCase
    class TestIt(AsyncTestCase):
        def test_it(self): assert solution.double(2) == 4
"""


@pytest.fixture(autouse=True)
def nothing_tried_yet(monkeypatch, tmp_path):
    monkeypatch.setattr(suite_check, "cache_folder", lambda: tmp_path)


def check(source, *pins, metric="behaviour", **fields):
    library = LibrarySpec(name="tornado", requirements=("tornado==6.1", *pins), modules=("tornado",))
    given = task(metric, checks=source and {"test_it.py": source}, **fields)
    suite = Suite(name="suite", libraries={"any": library}, tasks={given.id: given}, files={})
    suite_check.check_suite(suite, [given], {"any": library_environment(library)}, sandbox())


@pytest.mark.parametrize("reference", [{}, {"solution.py": b"double = lambda x: 2 * x"}])
def test_checks_that_cannot_load_are_refused_with_the_cause_and_the_fix(reference):
    with pytest.raises(BadInput, match=r"task task: its checks need numpy.*requirements in suite\.yaml"):
        check("from solution import double\nimport numpy", reference=reference)
    with pytest.raises(BadInput, match=r"task task: .*runTest.*pytest<8"):
        check(OLD_CLASS, reference=reference)
    check(OLD_CLASS, "pytest<8", reference=reference)


def test_sound_checks_are_tried_once(monkeypatch):
    source = "import solution\nassert solution.LIMIT == 3\ndef test_it(): assert False"
    check(source)
    monkeypatch.delattr(suite_check, "free_scorer")
    check(source)


def test_a_package_that_the_reference_lacks_is_refused_but_not_a_name_that_the_library_lost():
    with pytest.raises(BadInput, match=r"does not import \(No module named 'yaml'\).*requirements"):
        check(None, metric="import", reference={"solution.py": b"import tornado, yaml"})
    check(None, metric="import", reference={"solution.py": b"from tornado.web import Gone"})
