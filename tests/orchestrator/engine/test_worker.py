from importlib.metadata import version
from types import SimpleNamespace

import pytest

from orchestrator.engine.cluster.channel import WorkerSetup
from orchestrator.engine.cluster.user_files import UserFiles
from orchestrator.engine.cluster.worker import _WorkerHost
from orchestrator.engine.host import HostSettings
from orchestrator.errors import BadInput


def test_a_worker_whose_sandbox_is_switched_off_refuses_a_confined_run(monkeypatch):
    monkeypatch.setenv("ORCHESTRATE_SANDBOX", "none")
    setup = WorkerSetup(HostSettings(), version("orchestrate-docs"), {}, "auto", True, None, UserFiles({}))
    with pytest.raises(BadInput, match="unset ORCHESTRATE_SANDBOX"):
        _WorkerHost("sitting", SimpleNamespace(setup=lambda: setup))


def test_a_worker_of_another_version_names_both():
    setup = WorkerSetup(HostSettings(), "0.0.0", {}, "auto", True, None, UserFiles({}))
    with pytest.raises(BadInput, match=rf"is version {version('orchestrate-docs')}\. Install 0\.0\.0"):
        _WorkerHost("sitting", SimpleNamespace(setup=lambda: setup))
