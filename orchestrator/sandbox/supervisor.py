"""Start a sandboxed program and enforce its limits: `python -I -S supervisor.py SPEC [ARGUMENT...]`.

It gives the program a cleared environment, bridges loopback ports to the sockets that lead out, enforces
the limits, and ends every descendant when the program ends or the lifeline closes. The lifeline is a pipe
that only orchestrate holds open, so nothing outlives even a `kill -9`.

It starts once for each trial, so it imports as little as it can, and nothing of ours.
"""

import _socket
import _thread
import marshal
import os
import select
import sys
import time

if __name__ != "__main__":
    import signal
else:
    signal = __import__("_signal")  # `signal` itself would pull in `enum`

KILLED = 137
NOT_STARTED = 127
_TICK = 0.2
_DISK_TICK = 2.0


def relay(source: _socket.socket, sink: _socket.socket) -> None:
    try:
        while data := source.recv(262144):
            sink.sendall(data)
        sink.shutdown(_socket.SHUT_WR)
    except OSError:
        for end in (source, sink):
            try:
                end.shutdown(_socket.SHUT_RDWR)
            except OSError:
                continue


def bridge(listener: _socket.socket, path: str) -> None:
    while True:
        try:
            near = _socket.socket(fileno=listener._accept()[0])  # type: ignore[attr-defined]
            near.setsockopt(_socket.IPPROTO_TCP, _socket.TCP_NODELAY, 1)
            far = _socket.socket(_socket.AF_UNIX)
            far.connect(path)
            _thread.start_new_thread(relay, (near, far))
            _thread.start_new_thread(relay, (far, near))
        except (OSError, RuntimeError):
            time.sleep(0.05)
        finally:
            near = far = listener  # drop our references, so that a finished pair closes


def processes() -> dict[int, int]:
    """The resident bytes of each living descendant."""
    table = {}
    if sys.platform == "linux":
        for name in filter(str.isdigit, os.listdir("/proc")):
            try:
                with open(f"/proc/{name}/stat", "rb") as file:
                    fields = file.read().rpartition(b")")[2].split()
                if fields[0] != b"Z":
                    table[int(name)] = int(fields[1]), int(fields[21]) * os.sysconf("SC_PAGE_SIZE")
            except (OSError, IndexError):
                continue
    else:
        with os.popen("exec /bin/ps -axo pid=,ppid=,rss=,comm=") as listing:
            rows = [line.split() for line in listing if not line.rstrip().endswith("/ps")]
        table = {int(row[0]): (int(row[1]), int(row[2]) * 1024) for row in rows}
    found: dict[int, int] = {}
    parents = {os.getpid()}
    while parents:
        children = {pid: size for pid, (parent, size) in table.items() if parent in parents}
        found.update(children)
        parents = set(children)
    return found


def disk_used(folders: list[str], mounted: set[str]) -> int:
    """Bytes used below `folders`, not counting read-only paths that are `mounted` inside them."""
    total = 0
    while folders:
        try:
            for entry in (entry for entry in os.scandir(folders.pop()) if entry.path not in mounted):
                total += max(4096, entry.stat(follow_symlinks=False).st_size)
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
        except OSError:
            continue
    return total


def end_all(child: int) -> None:
    if os.getpid() == 1:
        return  # the kernel ends a process namespace with its first process
    for _ in range(200):
        living = list(processes())
        for pid in [-child, *living]:
            try:
                os.kill(pid, signal.SIGKILL)
            except OSError:
                continue
        if not living:
            return
        time.sleep(0.005)


def adopt_orphans() -> None:
    if sys.platform == "linux" and os.getpid() != 1:
        import ctypes

        ctypes.CDLL(None).prctl(36, 1, 0, 0, 0)  # PR_SET_CHILD_SUBREAPER


def start(argv: list[str], env: dict[str, str], folder: str, largest_file: int) -> int:
    child = os.fork()
    if child:
        return child
    try:
        import resource

        os.setsid()
        for number in (signal.SIGINT, signal.SIGHUP, signal.SIGQUIT, signal.SIGTERM, signal.SIGPIPE):
            signal.signal(number, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if resource.getrlimit(resource.RLIMIT_FSIZE)[1] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
        os.chdir(folder)
        os.execvpe(argv[0], argv, env)
    except OSError as error:
        os.write(2, f"cannot start {argv[0]}: {error.strerror}\n".encode(errors="replace"))
    finally:
        os._exit(NOT_STARTED)


def watch(
    child: int, lifeline: int, wakeup: int, limits: dict[str, int], folders: list[str], mounted: set[str]
) -> int | str:
    """The program's exit status, or the name of the limit that it broke."""
    next_look = time.monotonic() + _TICK
    next_disk = time.monotonic() + _DISK_TICK
    while True:
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] == child:
                code = os.waitstatus_to_exitcode(ended[1])
                return code if code >= 0 else 128 - code
        ready = select.select([lifeline, wakeup], [], [], _TICK)[0]
        if wakeup in ready:
            os.read(wakeup, 4096)
        if closed(lifeline):
            return KILLED
        if time.monotonic() >= next_look:
            living = processes()
            if len(living) > limits["processes"]:
                return "processes"
            if sum(living.values()) > limits["memory"]:
                return "memory"
            next_look = time.monotonic() + _TICK
        if time.monotonic() >= next_disk:
            if disk_used(list(folders), mounted) > limits["disk"]:
                return "disk"
            next_disk = time.monotonic() + _DISK_TICK


def closed(lifeline: int) -> bool:
    try:
        return not os.read(lifeline, 4096)
    except BlockingIOError:
        return False


def main() -> int:
    with open(sys.argv[1], "rb") as file:
        spec = marshal.load(file)
    lifeline = os.open(spec["lifeline"], os.O_RDONLY | os.O_NONBLOCK)
    if closed(lifeline):
        return KILLED
    status = os.open(spec["status"], os.O_WRONLY | os.O_APPEND)
    listeners = []
    for port, path in spec["bridges"]:
        listener = _socket.socket()
        listener.setsockopt(_socket.SOL_SOCKET, _socket.SO_REUSEADDR, 1)
        listener.bind(("127.0.0.1", port))
        listener.listen(128)
        listeners.append((listener, path))
    adopt_orphans()
    wakeup, alarm = os.pipe()
    os.set_blocking(alarm, False)
    signal.set_wakeup_fd(alarm, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    os.write(status, b"started\n")
    child = start(spec["argv"] + sys.argv[2:], spec["env"], spec["cwd"], spec["limits"]["disk"])
    try:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(KILLED))
        nothing = os.open(os.devnull, os.O_RDWR)
        os.dup2(nothing, 0)
        os.dup2(nothing, 1)
        for pair in listeners:
            _thread.start_new_thread(bridge, pair)
        outcome = watch(child, lifeline, wakeup, spec["limits"], spec["writable"], spec["mounted"])
        if isinstance(outcome, str):
            os.write(status, f"{outcome}\n".encode())
            return KILLED
        return outcome
    finally:
        end_all(child)


if __name__ == "__main__":
    os._exit(main())
