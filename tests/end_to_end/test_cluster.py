"""Dask workers that share neither a network nor a disk with the coordinator."""

import os
import shutil
import subprocess
import sys
import uuid
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from tests.kills import left_behind, wait_for
from tests.project import WRITES_THE_FILE

DASK = str(Path(sys.executable).with_name("dask"))
SAME = ("status", "context_check", "context_calls", "scores", "passed", "inputs_digest", "pages_read")


@pytest.fixture
def cluster(project, tmp_path):
    """A scheduler over TLS, and two workers in namespaces whose only route is a cable to it."""
    from distributed.security import Security

    name = f"o{uuid.uuid4().hex[:8]}"
    if not shutil.which("ip") or subprocess.run(["ip", "netns", "add", name], capture_output=True).returncode:
        pytest.skip("network namespaces need root and iproute2")
    keys = Security.temporary()
    (tmp_path / "cert").write_text(keys.tls_ca_file)
    (tmp_path / "key").write_text(keys.tls_client_key)
    tls = {"DASK_DISTRIBUTED__COMM__TLS__CA_FILE": str(tmp_path / "cert")}
    for role in ("CLIENT", "SCHEDULER", "WORKER"):
        tls |= {
            f"DASK_DISTRIBUTED__COMM__TLS__{role}__{k.upper()}": str(tmp_path / k) for k in ("cert", "key")
        }
    # With no route out, a worker installs from a folder of wheels.
    wheels = tmp_path / "wheels"

    def ip(*words):
        subprocess.run(["ip", *" ".join(words).split()], check=True)

    def start(namespace, script, **env):
        line = ["ip", "netns", "exec", namespace, "unshare", "--mount", "sh", "-c", script]
        log = stack.enter_context((tmp_path / f"{namespace}.log").open("w"))
        process = subprocess.Popen(line, env={**os.environ, **tls, **env}, stdout=log, stderr=log, cwd="/")
        stack.callback(lambda: (process.kill(), process.wait()))
        return process

    with ExitStack() as stack:
        stack.callback(ip, f"netns delete {name}")
        ip(f"-n {name} link add hub type bridge")
        ip(f"-n {name} address add 10.213.0.1/24 dev hub")
        for link in ("hub", "lo"):
            ip(f"-n {name} link set {link} up")
        address = "tls://10.213.0.1:8786"
        start(name, f"exec {DASK} scheduler --host {address} --no-dashboard")
        workers = []
        for number in (2, 3):
            own = f"{name}-{number}"
            ip(f"netns add {own}")
            stack.callback(ip, f"netns delete {own}")
            ip(f"-n {name} link add cable{number} type veth peer name cable netns {own}")
            ip(f"-n {name} link set cable{number} master hub up")
            ip(f"-n {own} address add 10.213.0.{number}/24 dev cable")
            for link in ("cable", "lo"):
                ip(f"-n {own} link set {link} up")
            (tmp_path / "cache").mkdir(exist_ok=True)
            disks = f"mount -t tmpfs none {project.path} && mount -t tmpfs none {tmp_path / 'cache'}"
            worker = f"{DASK} worker {address} --nthreads 1 --no-nanny --no-dashboard"
            offline = {"UV_NO_INDEX": "1", "UV_OFFLINE": "1", "UV_FIND_LINKS": str(wheels)}
            workers.append(
                start(own, f"{disks} && exec {worker}", ORCHESTRATE_CACHE=str(tmp_path / "cache"), **offline)
            )
        yield address, ["ip", "netns", "exec", name], tls, workers, wheels


def test_two_workers_give_the_results_of_a_local_run_though_one_is_killed(project, cluster):
    address, inside, tls, workers, wheels = cluster
    project.write("agent.py", f"{WRITES_THE_FILE}\nimport time; print('begun', flush=True); time.sleep(1)")
    mine = {"name": "mine", "kind": "command", "run": ["python3", "agent.py"]}
    project.study(assistants=["claude-code", mine], contexts=["none", "llms-txt"])
    project.run(name="local")
    pins = project.path / "runs/local/inputs/packages/toolz.txt"
    subprocess.run([sys.executable, "-m", "pip", "download", "-q", "-d", wheels, "-r", pins], check=True)

    started = project.start(
        "--study",
        "study.yaml",
        "--run-name",
        "r",
        "--cluster",
        address,
        "--jobs",
        "2",
        env=tls,
        within=inside,
    )

    def busy_worker():
        for worker in workers:
            family = psutil.Process(worker.pid).children(recursive=True)
            try:
                if any(word.endswith("agent.py") for process in family for word in process.cmdline()):
                    return worker, family
            except psutil.Error:
                continue
        return None

    found = []
    wait_for(lambda: found.extend(busy_worker() or []) or found or started.poll() is not None)
    assert found, started.communicate()
    found[0].kill()
    _, stderr = started.communicate()

    assert started.returncode == 0, stderr
    assert left_behind(found[1]) == []
    local, remote = project.results("local"), project.results()
    assert {t: [r[key] for key in SAME] for t, r in remote.items()} == {
        t: [r[key] for key in SAME] for t, r in local.items()
    }
    assert sorted(result["attempt"] for result in remote.values()) == [1] * 7 + [2]
    assert project.git("rev-parse", "main:experiments") == project.git(
        "rev-parse", "main:experiments", name="local"
    )
    assert "fetch_docs" in project.cli("replay", "r", "claude-code_llms-txt/count/1").stdout


def test_a_cluster_that_cannot_be_used_is_named_before_any_trial(project):
    project.study(WRITES_THE_FILE)
    assert "tls://HOST" in project.run("--cluster", "my-cluster", status=2).stderr
    assert "docs/clusters.md" in project.run("--cluster", "tls://127.0.0.1:9", status=2).stderr
    assert not (project.path / "runs").exists()
