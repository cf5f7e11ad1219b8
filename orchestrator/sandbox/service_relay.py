"""Start a task's service inside its sandbox, and pass connections from a Unix socket on to its port.

`python service_relay.py COMMAND PORT SOCKET`. The socket appears once the service accepts connections.
"""

import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Thread


def _copy(source: socket.socket, sink: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(262144):
            sink.sendall(data)
    with suppress(OSError):
        sink.shutdown(socket.SHUT_WR)


def _serve(client: socket.socket, port: int) -> None:
    with client, suppress(OSError), socket.create_connection(("localhost", port)) as service:
        requests = Thread(target=_copy, args=(client, service))
        requests.start()
        _copy(service, client)
        requests.join()


def main(command: str, port: int, path: str) -> int:
    service = subprocess.Popen(["/bin/sh", "-c", command])
    while True:
        with suppress(OSError), socket.create_connection(("localhost", port)):
            break
        if service.poll():
            return service.returncode
        time.sleep(0.02)
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(path + "~")
    listener.listen(128)
    Path(path + "~").rename(path)
    while True:
        Thread(target=_serve, args=(listener.accept()[0], port)).start()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], int(sys.argv[2]), sys.argv[3]))
