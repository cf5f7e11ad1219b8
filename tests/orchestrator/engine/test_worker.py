from importlib.metadata import version
from types import SimpleNamespace

import pytest

from orchestrator.engine.cluster.channel import Briefing
from orchestrator.engine.cluster.luggage import Luggage
from orchestrator.engine.cluster.worker import _Station
from orchestrator.engine.host import HostSettings
from orchestrator.errors import BadInput


def test_a_worker_whose_sandbox_is_switched_off_refuses_a_confined_run(monkeypatch):
    monkeypatch.setenv("ORCHESTRATE_SANDBOX", "none")
    briefing = Briefing(HostSettings(), version("orchestrate"), {}, "auto", True, None, Luggage({}))
    with pytest.raises(BadInput, match="unset ORCHESTRATE_SANDBOX"):
        _Station("sitting", SimpleNamespace(briefing=lambda: briefing))
