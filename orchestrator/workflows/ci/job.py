"""On a pull request, audit the docs and check them against the baseline. On a branch, refresh that."""

import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from contexts.errors import ContextError
from orchestrator.errors import BadInput, Incomplete
from orchestrator.gateway.providers import KEY_VARIABLES
from orchestrator.planning.loading_suite import load_suite
from orchestrator.report.check import VERDICT
from orchestrator.report.console import warn
from orchestrator.spend import STAND_IN
from orchestrator.store.records import CheckSettings
from orchestrator.store.writer import new_run_path
from orchestrator.study import Study
from orchestrator.workflows.check import check, study_again
from orchestrator.workflows.ci.baselines import add_to_site, baseline_in, is_current, refresh
from orchestrator.workflows.ci.github import Event

_COMMAND = [sys.executable, "-P", "-c", "from orchestrate_command import main; main()"]


@dataclass(frozen=True)
class Job:
    event: Event
    study: Study
    state: Path
    """Holds `runs/` and `site/`, and is what the workflow caches."""
    site_url: str | None
    audit_flags: Sequence[str]

    def run(self) -> int:
        """Return the exit status."""
        keys = {name: os.environ.pop(name, "") for name in KEY_VARIABLES.values()}
        status = self._audit() if self.event.pull_request else 0
        if self.event.is_fork:
            self.event.report("This pull request is from a fork, so only the free audit ran.")
            return status
        os.environ.update({name: key for name, key in keys.items() if key})
        # A study that names the stand-in needs no key. One that only lacks its key must not fall back on it.
        is_free = self.study.models == (STAND_IN,)
        if not is_free and not any(keys.values()):
            self.event.report("No API key is set, so no trial was run.", only_update=True)
            return status
        if not is_free and not self.study.budget:
            raise BadInput("nobody can be asked about the cost here. Set the action's `budget`.")
        return max(status, self._check() if self.event.pull_request else self._refresh())

    def _audit(self) -> int:
        """Audit each library's docs, in a process that has no key."""
        study, statuses = self.study, [0]
        for name, library in load_suite(study.suite, may_be_empty=True).libraries.items():
            docs = (study.docs.get(name) if isinstance(study.docs, dict) else study.docs) or library.docs
            package, *beside = study.packages.get(name, library.requirements[0]), *library.requirements[1:]
            flags = [f"--package={library.ecosystem}:{package}", *(f"--with={one}" for one in beside)]
            flags += ["--format=github", *self.audit_flags]
            if docs:
                statuses.append(subprocess.run([*_COMMAND, "docs", "audit", *flags, "--", docs]).returncode)
        return max(statuses)

    def _check(self) -> int:
        runs_dir = self.state / "runs"
        if not (baseline := baseline_in(runs_dir)):
            self.event.report(
                "The target branch has no finished baseline, so nothing was checked. Run this workflow on "
                "that branch, and then here again."
            )
            return 0
        study = study_again(baseline, budget=self.study.budget, jobs=self.study.jobs, until_decided=False)
        path = new_run_path(runs_dir, None)
        try:
            if is_current(baseline, study.model_copy(update={"until_decided": baseline.study.until_decided})):
                self.event.report("Nothing that the trials could see has changed.", only_update=True)
                return 0
            return int(check(baseline, study, path, CheckSettings(), yes=True).failed)
        except (BadInput, ContextError, Incomplete):
            if not (path / VERDICT).exists():
                self.event.report("The check has no verdict. The job's log says why.")
            raise
        finally:
            if (path / VERDICT).exists():
                self.event.report((path / VERDICT).read_text("utf-8"))

    def _refresh(self) -> int:
        runs_dir, status = self.state / "runs", 0
        try:
            refresh(self.study, runs_dir, measure_again=self.event.name != "push")
        except Incomplete as stop:
            warn(stop.reason)
            self.event.report("The run is unfinished. It is kept, and this workflow's next run resumes it.")
            status = 3
        if baseline := baseline_in(runs_dir):
            add_to_site(baseline, self.state / "site", self.site_url)
            if (summary := baseline.path / "summary.md").exists():
                self.event.report(summary.read_text("utf-8"))
        return status
