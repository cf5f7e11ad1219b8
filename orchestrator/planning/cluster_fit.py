"""Check a plan against the Dask cluster that it is to run on."""

from dataclasses import replace

from orchestrator.engine.cluster.connecting import need_dask
from orchestrator.errors import BadInput
from orchestrator.planning.plan import Plan
from orchestrator.report.console import warn


def fitted_to_cluster(plan: Plan) -> Plan:
    """Refuse what cannot run there. Unless told otherwise, run as many at a time as it has threads."""
    study = plan.study
    need_dask()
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
