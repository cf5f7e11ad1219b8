"""Connect a run to a Dask cluster. Dask is imported only when needed."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.metadata import version
from importlib.util import find_spec

from orchestrator.engine.budget import Budget
from orchestrator.engine.host import HostSettings
from orchestrator.engine.spec import Runner
from orchestrator.errors import BadInput
from orchestrator.report.console import warn
from orchestrator.store.run_folder import RunFolder


@contextmanager
def on_cluster(
    address: str, jobs: int, run: RunFolder, settings: HostSettings, budget: Budget
) -> Iterator[Runner]:
    need_dask()
    from orchestrator.engine.cluster.channel import WorkerSetup
    from orchestrator.engine.cluster.coordinator import ClusterRunner, connected
    from orchestrator.engine.cluster.user_files import UserFiles

    setup = WorkerSetup(
        settings=settings,
        version=version("orchestrate-docs"),
        assistants=run.meta.assistants,
        sandbox=run.study.sandbox,
        must_confine=run.meta.sandbox != "none",
        budget=budget.limit,
        user_files=UserFiles.pack(run.meta.files),
    )
    with connected(address, jobs) as client, closing(ClusterRunner(client, setup, budget, warn)) as runner:
        yield runner


def need_dask() -> None:
    if not find_spec("distributed") or not find_spec("cryptography"):
        raise BadInput("--cluster needs Dask. Install orchestrate again, as orchestrate-docs[cluster].")
