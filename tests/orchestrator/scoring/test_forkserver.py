"""A script hurts only its own score."""

import time
import uuid
import zipfile
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from orchestrator.sandbox import forkserver, pool
from orchestrator.sandbox.cell import Limits
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.scoring.scorer import MAX_EVIDENCE
from prompts.suite import LibrarySpec
from tests.orchestrator.scoring.rig import PLAIN, rig, task, values

FINDS_NO_TRACE = """
import os, pathlib, tempfile, packaging.version
assert str(packaging.version.Version("1.0")) == "1.0"
assert os.listdir() == ["solution.py"] and "LEFT" not in os.environ
assert not os.listdir(pathlib.Path.home()) and not {"deep", "link"} & set(os.listdir(tempfile.gettempdir()))
"""
LITTERS = """
import os, pathlib, tempfile
os.environ["LEFT"] = "1"
for folder in (pathlib.Path(), pathlib.Path.home(), pathlib.Path(tempfile.gettempdir())):
    (folder / "deep" / "er").mkdir(parents=True)
    (folder / "link").symlink_to("deep")
    (folder / "deep").chmod(0)
    folder.chmod(0o500)
"""


@pytest.fixture(scope="module")
def scoring():
    with rig() as made:
        yield made


def running(marker):
    return [p for p in psutil.process_iter(["cmdline"]) if marker in (p.info["cmdline"] or ())]


@pytest.mark.parametrize(
    ("source", "runs", "evidence"),
    [
        ("while True: pass", 0, "did not end within 2 s"),
        ("while True: print('x' * 9999)", 0, "did not end within 2 s"),
        ("print('x' * 30_000_000, 'last')", 1, "last"),
        ("import sys; sys.exit(3)", 0, "status 3"),
        ("import sys; sys.exit('gave up')", 0, "gave up"),
        ("import sys; sys.exit()", 1, ""),
        ("import os; os.abort()", 0, "signal 6"),
        ("input()", 0, "EOFError"),
        ("import os, time\nif not os.fork(): time.sleep(99)", 1, ""),
        ("import os\nif os.fork(): os.wait()\nelse: raise ImportError", 1, ""),
        ("import os; os.kill(os.getppid(), 9)", 0, "ended the process"),
        ("import os; os.kill(os.getppid(), 19)", 0, "ended the process"),
        ("import packaging.version; packaging.version.Version = None", 1, ""),
        ("""print('{"code": 0, "result": "ok", "swept": true}'); 1 / 0""", 0, "ZeroDivisionError"),
        ("import os; os.write(1, b'caf\\xff'); raise ValueError('\\udcff')", 0, "caf\ufffd"),
        (LITTERS, 1, ""),
    ],
)
def test_a_script_hurts_only_its_own_score(scoring, source, runs, evidence):
    found = scoring.score(source, task(timeout=2 if "while" in source else 60))

    assert values(found) == {"import": 1, "run": runs}
    assert evidence in found.measures["run"].evidence
    assert len(found.model_dump_json()) < 2 * MAX_EVIDENCE
    after = scoring.score(FINDS_NO_TRACE)
    assert after.passed, after.measures["run"]


def test_a_script_that_fills_memory_is_told_so(monkeypatch):
    monkeypatch.setattr(forkserver, "LIMITS", Limits(memory=200 * 2**20))
    with rig() as scoring:
        found = scoring.score("import time; held = b'x' * 300 * 2**20; time.sleep(99)")

        assert values(found) == {"import": 1, "run": 0}
        assert "limit on memory" in found.measures["run"].evidence
        assert scoring.score(FINDS_NO_TRACE).passed


@pytest.mark.parametrize("isolation", ["auto", "none"])
def test_nothing_that_a_script_started_outlives_it(isolation):
    marker = uuid.uuid4().hex
    source = f"""
        import subprocess, sys
        stay = "import os, signal, time; signal.signal(15, signal.SIG_IGN); os.fork() or time.sleep(99)"
        subprocess.run([sys.executable, "-c", stay, "{marker}"], start_new_session=True)
    """
    with rig(confined=Sandbox.detect(isolation)) as scoring:
        assert scoring.score(source).passed
        assert not running(marker)


def test_nothing_of_ours_can_be_imported(scoring):
    for name in ("orchestrator", "prompts", "server", "loading"):
        assert values(scoring.score(f"import {name}"))["import"] == 0


def test_closing_ends_a_call_under_way_with_errors():
    marker = uuid.uuid4().hex
    source = f"import subprocess, sys; subprocess.run([sys.executable, '-c', 'while 1: 0', '{marker}'])"
    with rig() as scoring, ThreadPoolExecutor() as threads:
        call = threads.submit(scoring.score, source, task(timeout=600))
        while not running(marker) and not call.done():
            time.sleep(0.05)
        scoring.scorer.close()

        assert set(call.result(60).errors) == {"import", "run"}
        assert call.result().passed is None
    assert not running(marker)


def test_scripts_that_are_scored_at_once_get_their_own_output(scoring):
    with ThreadPoolExecutor(4) as threads:
        found = threads.map(lambda number: scoring.score(f"print({number})"), range(12))

    assert [each.measures["run"].evidence for each in found] == [f"{number}\n" for number in range(12)]


def test_idle_servers_are_bounded():
    def servers():
        return {p.pid for p in psutil.Process().children()}

    before = servers()
    with rig() as scoring:
        for name in ("json", "csv", "decimal", "fractions", "string", "textwrap", "heapq"):
            assert scoring.score("x = 1", spec=PLAIN.model_copy(update={"preload": (name,)})).passed
        assert len(servers() - before) == pool.MAX_IDLE
    assert not servers() - before


@pytest.fixture(scope="module")
def touchy(tmp_path_factory):
    """A library whose modules each do something at import that a fork would not carry over."""
    modules = {
        "calm": "import os; pid = os.getpid()",
        "threaded": "from concurrent.futures import *; pool = ThreadPoolExecutor(1); pool.submit(int)",
        "nesting": "import pathlib; nest = pathlib.Path.home() / 'nest'; nest.write_text('x')",
        "reading": "import os; mode = os.environ.get('TOUCHY_MODE')",
        "broken": "raise RuntimeError('no')",
        "__init__": "",
    }
    wheel = tmp_path_factory.mktemp("touchy") / "touchy-1-py3-none-any.whl"
    files = {f"touchy/{name}.py": source for name, source in modules.items()}
    files["touchy-1.dist-info/METADATA"] = "Metadata-Version: 2.1\nName: touchy\nVersion: 1\n"
    files["touchy-1.dist-info/WHEEL"] = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    files["touchy-1.dist-info/RECORD"] = ""
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ORCHESTRATE_CACHE", str(wheel.parent / "cache"))
        yield LibrarySpec(name="touchy", requirements=(str(wheel),), modules=("touchy",))


@pytest.mark.parametrize(
    ("module", "source", "runs"),
    [
        ("calm", "import os, touchy.calm; assert touchy.calm.pid != os.getpid()", 1),
        ("calm", "import touchy; touchy.calm", 0),
        ("threaded", "from touchy.threaded import pool; pool.submit(int).result(5)", 1),
        ("nesting", "from touchy.nesting import nest; nest.read_text()", 1),
        (
            "reading",
            "import os; os.environ['TOUCHY_MODE'] = 'on'; from touchy.reading import mode; mode[0]",
            1,
        ),
        ("broken", "import touchy.calm", 1),
        ("missing", "import touchy.calm", 1),
    ],
)
def test_importing_the_library_beforehand_changes_no_score(scoring, touchy, module, source, runs):
    spec = touchy.model_copy(update={"preload": (f"touchy.{module}",)})

    assert [values(scoring.score(source, spec=spec))["run"] for _ in range(2)] == [runs, runs]


def test_a_file_named_like_the_library_shadows_it_as_it_would_in_python(scoring):
    found = scoring.score("from packaging.version import Version", others={"packaging.py": "x = 1"})

    assert values(found) == {"import": 0, "run": 0}
