import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")

MODEL_VARIABLES = ("ANTHROPIC_", "CLAUDE", "OPENAI_", "GEMINI_", "GOOGLE_", "CURSOR_", "CODEX_", "CONTEXT7_")

# These start the whole program, a browser or an assistant, build an environment, or read real docs.
SLOW_FIXTURES = {
    "project",
    "confined",
    "sandbox_kind",
    "test_data",
    "tab",
    "fake_cursor",
    "service",
    "scorer",
}
SLOW_IMPORTS = {"Project", "PROGRAM", "rig", "library_environment", "find_uv_bin", "docs_servers"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark a test as slow by its fixtures, or by the helpers that its file imports."""
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames) or SLOW_IMPORTS.intersection(vars(item.module)):
            item.add_marker("slow")


def pytest_configure():
    """No test may find a real key, or report to anyone."""
    for name in [name for name in os.environ if name.startswith(MODEL_VARIABLES)]:
        del os.environ[name]
    os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1", LANGSMITH_TRACING="false")
    # Where .ci/run puts the assistants' programs.
    os.environ["PATH"] = f"{Path(__file__).parents[1] / '.tools/node_modules/.bin'}:{os.environ['PATH']}"


@pytest.fixture(scope="session", autouse=True)
def sandbox_problem():
    """Where there is no sandbox, the tests that are not about it do without."""
    from orchestrator.sandbox.confinement import Sandbox

    problem = Sandbox.detect().problem
    if problem:
        assert not os.environ.get("CI"), problem
        os.environ["ORCHESTRATE_SANDBOX"] = "none"
    return problem


@pytest.fixture
def confined(sandbox_problem):
    if sandbox_problem:
        pytest.skip(sandbox_problem)


@pytest.fixture(scope="session")
def test_data():
    folder = os.environ.get("ORCHESTRATE_TEST_DATA")
    if not folder:
        pytest.skip("ORCHESTRATE_TEST_DATA does not name the folder of real docs")
    return Path(folder).resolve()


@pytest.fixture
def project(tmp_path):
    from tests.project import Project

    return Project.make(tmp_path / "project")


@pytest.fixture(params=["bubblewrap", "sandbox-runtime"])
def sandbox_kind(request, monkeypatch):
    from orchestrator.sandbox.confinement import Sandbox

    monkeypatch.setenv("ORCHESTRATE_SANDBOX", request.param)
    if problem := Sandbox.detect().problem:
        if os.environ.get("CI"):
            pytest.fail(problem)
        pytest.skip(problem)
    return request.param
