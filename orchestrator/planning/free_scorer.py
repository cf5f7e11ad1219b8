"""A scorer that reaches no provider, and so spends nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from orchestrator.engine.budget import Budget
from orchestrator.gateway.prices import Prices
from orchestrator.gateway.providers import Providers
from orchestrator.gateway.server import Gateway
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.scoring.scorer import Scorer
from orchestrator.scoring.settings import ScoringSettings


@contextmanager
def free_scorer(sandbox: Sandbox, as_of: date | None = None) -> Iterator[Scorer]:
    with (
        Gateway(Providers.none(), Budget(None), Prices({})) as gateway,
        Scorer(sandbox, gateway, ScoringSettings(as_of=as_of)) as scorer,
    ):
        yield scorer
