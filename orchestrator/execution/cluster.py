"""Check a study against a Dask cluster, and connect to it. Dask is imported only when needed."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from importlib.metadata import version
from importlib.util import find_spec

from orchestrator.engine.budget import Budget
from orchestrator.engine.host import HostSettings
from orchestrator.engine.spec import Runner
from orchestrator.errors import BadInput
from orchestrator.planning.plan import Plan
from orchestrator.report.console import warn
from orchestrator.store.run_folder import RunFolder


def fitted_to_cluster(plan: Plan) -> Plan:
    """Refuse what cannot run there. Unless told otherwise, run as many at a time as it has threads."""
    study = plan.study
    _need_dask()
    for configured in (configured for configured in plan.assistants if configured.profile.manual):
        raise BadInput(f'"{configured.declared.name}" needs you at this machine. Drop --cluster.')
    if study.cluster == "local":
        return plan
    for library in plan.libraries:
        for path in (entry for entry in plan.suite.libraries[library].requirements if entry.startswith("/")):
            raise BadInput(
                f"workers cannot install {path}. Put it on a package index, or use --cluster local."
            )
    if str(study.cluster).startswith("tcp://"):
        warn("whoever reaches a tcp:// scheduler can run code on its workers and here. Prefer tls://.")
    from orchestrator.engine.cluster.coordinator import connected

    with connected(str(study.cluster), study.jobs) as client:
        threads = sum(client.nthreads().values())
    return (
        plan
        if "jobs" in study.model_fields_set
        else replace(plan, study=study.model_copy(update={"jobs": threads}))
    )


@contextmanager
def on_cluster(
    address: str, jobs: int, run: RunFolder, settings: HostSettings, budget: Budget
) -> Iterator[Runner]:
    _need_dask()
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


def _need_dask() -> None:
    if not find_spec("distributed") or not find_spec("cryptography"):
        raise BadInput("--cluster needs Dask. Install orchestrate again, as orchestrate-docs[cluster].")
