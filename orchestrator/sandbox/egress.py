"""An HTTP proxy that lets sandboxed programs reach only the hosts that a study allows."""

import base64
import ipaddress
import socket
import socketserver
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from urllib.parse import unquote, urlsplit

from contexts.certificates import certificate_files
from orchestrator.network import LOOPBACK, proxy_for
from orchestrator.sandbox.cell import PortBridge
from orchestrator.sandbox.supervisor import relay
from orchestrator.sockets import socket_folder

_WEB_PORTS = (80, 443)
_LONGEST_HEAD = 65536

Handler = Callable[[socket.socket], None]


@dataclass(frozen=True)
class Egress:
    doors: tuple[PortBridge, ...]
    env: dict[str, str]
    readable: tuple[Path, ...]


@dataclass(frozen=True)
class _Rule:
    pattern: str
    ports: tuple[int, ...]

    @classmethod
    def parse(cls, text: str) -> "_Rule":
        host, _, port = text.lower().partition(":")
        return cls(host, (int(port),) if port else _WEB_PORTS)

    def admits(self, host: str, port: int) -> bool:
        return port in self.ports and fnmatchcase(host.rstrip("."), self.pattern)


class _Refused(Exception):
    pass


@contextmanager
def egress(hosts: Sequence[str]) -> Iterator[Egress]:
    """`hosts` are `example.org`, `*.example.org` or either with `:PORT`. With none, nothing is started."""
    if not hosts:
        yield Egress((), {}, ())
        return
    rules = [_Rule.parse(host) for host in hosts]
    with ExitStack() as stack:
        folder = stack.enter_context(socket_folder())

        def proxy(client: socket.socket) -> None:
            _proxy(client, rules)

        port = stack.enter_context(_serving(socketserver.ThreadingTCPServer, ("127.0.0.1", 0), proxy))
        stack.enter_context(_serving(socketserver.ThreadingUnixStreamServer, str(folder / "proxy"), proxy))
        doors = [PortBridge(port, folder / "proxy")]
        # Programs do not send loopback to a proxy, so each such port gets a door of its own.
        for local in {local for rule in rules if rule.pattern in LOOPBACK for local in rule.ports}:
            doors.append(PortBridge(local, folder / str(local)))
            stack.enter_context(
                _serving(socketserver.ThreadingUnixStreamServer, str(doors[-1].socket), _forwarder(local))
            )
        url, certificates = f"http://127.0.0.1:{port}", certificate_files()
        env = {"HTTP_PROXY": url, "HTTPS_PROXY": url, "NO_PROXY": ",".join(LOOPBACK)}
        env |= {name.lower(): value for name, value in env.items()} | {"NODE_USE_ENV_PROXY": "1"}
        env |= {variable: str(file) for variable, file in certificates.items()}
        yield Egress(tuple(doors), env, tuple(certificates.values()))


@contextmanager
def _serving(
    kind: type[socketserver.TCPServer], address: str | tuple[str, int], handle: Handler
) -> Iterator[int]:
    def handler(client: socket.socket, *_: object) -> None:
        with suppress(OSError):
            handle(client)

    with kind(address, handler) as server:  # type: ignore[arg-type]
        vars(server).update(daemon_threads=True, block_on_close=False)
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield 0 if isinstance(address, str) else server.server_address[1]
        finally:
            server.shutdown()


def _forwarder(port: int) -> Handler:
    return lambda client: _splice(client, socket.create_connection(("localhost", port)))


def _splice(client: socket.socket, far: socket.socket) -> None:
    with far:
        far.settimeout(None)
        outward = threading.Thread(target=relay, args=(client, far), daemon=True)
        outward.start()
        relay(far, client)
        outward.join()


def _proxy(client: socket.socket, rules: Sequence[_Rule]) -> None:
    try:
        first, *headers = _head(client).split("\r\n")
        method, target, version = first.split(" ")
        tunnel = method == "CONNECT"
        url = urlsplit(f"https://{target}" if tunnel else target)
        host, port = url.hostname or "", url.port or (443 if tunnel else 80)
        admitting = [rule for rule in rules if rule.admits(host, port)]
        if not admitting:
            raise _Refused(f"{host}:{port} is not in the study's allow_hosts")
        company = proxy_for(url.geturl())
        if company:
            far, credentials = _company_proxy(company)
        else:
            far, credentials = _connect(host, port, named=any("*" not in r.pattern for r in admitting)), []
    except (_Refused, ValueError, OSError) as error:
        status = "502 Bad Gateway" if isinstance(error, OSError) else "403 Forbidden"
        client.sendall(f"HTTP/1.1 {status}\r\nConnection: close\r\n\r\n{error}\n".encode())
        return None
    if tunnel and not company:
        client.sendall(b"HTTP/1.1 200 Connection established\r\n\r\n")
        return _splice(client, far)
    path = target if company else url._replace(scheme="", netloc="").geturl() or "/"
    kept = [line for line in headers if not line.lower().startswith(("proxy-", "connection:"))]
    head = [f"{method} {path} {version}", *kept, *credentials, *([] if tunnel else ["Connection: close"])]
    far.sendall("\r\n".join([*head, "", ""]).encode("latin-1"))
    if not company:
        return _splice(client, far)
    return _through_company(client, far, tunnel, headers)


def _through_company(client: socket.socket, far: socket.socket, tunnel: bool, headers: Sequence[str]) -> None:
    """A second request on this connection would reach the company's proxy unchecked, so none is passed."""
    with far:
        if tunnel:
            answer = _head(far)
            client.sendall(f"{answer}\r\n\r\n".encode("latin-1"))
            if answer.split(" ")[1:2] == ["200"]:
                _splice(client, far)
            return
        sizes = [line[15:].strip() for line in headers if line.lower().startswith("content-length:")]
        left = int(sizes[0]) if sizes and sizes[0].isdecimal() else 0
        while left and (data := client.recv(min(left, 65536))):
            far.sendall(data)
            left -= len(data)
        far.settimeout(None)
        relay(far, client)


def _head(connection: socket.socket) -> str:
    """Byte by byte, so that what follows stays unread."""
    head = bytearray()
    while not head.endswith(b"\r\n\r\n"):
        byte = connection.recv(1)
        if not byte or len(head) > _LONGEST_HEAD:
            raise ConnectionError("no whole HTTP head arrived")
        head += byte
    return head[:-4].decode("latin-1")


def _connect(host: str, port: int, *, named: bool) -> socket.socket:
    if named:
        return socket.create_connection((host, port), 30)
    # Whoever owns a name under a wildcard can point it at this machine.
    addresses = [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    for parsed in map(ipaddress.ip_address, addresses):
        plain = getattr(parsed, "ipv4_mapped", None) or parsed
        if plain.is_loopback or plain.is_link_local or plain.is_unspecified:
            raise _Refused(f"{host} is a local address. Name it in allow_hosts without a wildcard")
    for address in addresses[:-1]:
        with suppress(OSError):
            return socket.create_connection((address, port), 10)
    return socket.create_connection((addresses[-1], port), 30)


def _company_proxy(url: str) -> tuple[socket.socket, list[str]]:
    parts = urlsplit(url)
    if parts.scheme != "http":
        raise ConnectionError(
            f"a {parts.scheme}:// proxy is not supported for allow_hosts. Use an http:// one"
        )
    credentials = base64.b64encode(
        f"{unquote(parts.username or '')}:{unquote(parts.password or '')}".encode()
    )
    headers = [f"Proxy-Authorization: Basic {credentials.decode()}"] if parts.username else []
    return socket.create_connection((parts.hostname or "", parts.port or 80), 30), headers
