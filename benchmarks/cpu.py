"""CPU time of the whole machine, which must be otherwise idle.

A process's own counters miss what a sandbox used: the kernel reaps its processes and tells no parent.
"""

from collections.abc import Callable

import psutil


def cpu_seconds(work: Callable[[], object]) -> float:
    def busy() -> float:
        times = psutil.cpu_times()
        return float(times.user + times.nice + times.system)

    before = busy()
    work()
    return busy() - before
