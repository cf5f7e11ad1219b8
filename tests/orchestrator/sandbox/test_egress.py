"""Hosts that a study allows, all of them played by servers on loopback."""

import base64
import socket
import threading
from contextlib import contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from orchestrator.sandbox.confinement import Sandbox
from orchestrator.sandbox.egress import egress


class Answer(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.command, self.path, self.headers["Proxy-Authorization"]))
        self.send_response(200)
        self.end_headers()
        if self.command == "CONNECT":
            self.handle_one_request()
        else:
            self.wfile.write(b"served")

    do_CONNECT = do_GET

    def log_message(self, *_):
        pass


@contextmanager
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), Answer) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def get(proxy, host, port, tunnel):
    connection = HTTPConnection("127.0.0.1", proxy.doors[0].port, timeout=20)
    if tunnel:
        connection.set_tunnel(host, port)
    try:
        connection.request("GET", "/a?b" if tunnel else f"http://{host}:{port}/a?b")
    except OSError as error:
        return str(error)
    return connection.getresponse().read().decode()


@pytest.fixture(autouse=True)
def names_lead_to_loopback(monkeypatch):
    resolve = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *rest, **more: resolve("127.0.0.1", *rest, **more))
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.mark.parametrize("tunnel", [False, True])
def test_only_the_named_host_and_port_are_reached(tunnel):
    with site() as named, site() as other, egress([f"Docs.test:{named.server_port}"]) as proxy:
        assert get(proxy, "docs.test", named.server_port, tunnel) == "served"
        for host, port in [("docs.test", other.server_port), ("mydocs.test", named.server_port)]:
            assert get(proxy, host, port, tunnel) != "served"
        assert (named.asked, other.asked) == ([("GET", "/a?b", None)], [])


def test_a_wildcard_does_not_open_this_machine():
    with site() as local, egress([f"*.docs.test:{local.server_port}"]) as proxy:
        assert "is a local address" in get(proxy, "a.docs.test", local.server_port, False)
        assert local.asked == []


@pytest.mark.parametrize("tunnel", [False, True])
def test_the_companys_proxy_is_used_and_its_password_stays_outside(tunnel, monkeypatch):
    with site() as company:
        for name in ("HTTP_PROXY", "HTTPS_PROXY"):
            monkeypatch.setenv(name, f"http://me:p%40ss@127.0.0.1:{company.server_port}")
        with egress(["*.docs.test"]) as proxy:
            assert get(proxy, "a.docs.test", 443, tunnel) == "served"
            assert get(proxy, "other.test", 443, tunnel) != "served"
    target = ("CONNECT", "a.docs.test:443") if tunnel else ("GET", "http://a.docs.test:443/a?b")
    assert company.asked[0] == (*target, f"Basic {base64.b64encode(b'me:p@ss').decode()}")
    assert "other.test" not in str(company.asked)
    assert "p%40ss" not in str(proxy.env)


def test_a_confined_program_reaches_allowed_hosts_and_reads_the_companys_certificates(
    sandbox_kind, tmp_path, monkeypatch
):
    (tmp_path / "company.pem").write_text("certificate")
    monkeypatch.setenv("NODE_EXTRA_CA_CERTS", str(tmp_path / "company.pem"))
    script = """
import os, sys, urllib.request
print(open(os.environ["NODE_EXTRA_CA_CERTS"]).read())
for url in sys.argv[1:]:
    try:
        print(urllib.request.urlopen(url).read().decode())
    except OSError:
        print("refused")
"""
    with site() as first, site() as second, site() as third:
        hosts = [f"docs.test:{first.server_port}", f"localhost:{second.server_port}"]
        urls = [f"http://{host}" for host in (*hosts, f"127.0.0.1:{third.server_port}")]
        with Sandbox.detect().cell(hosts=hosts) as cell:
            done = cell.run(["python3", "-c", script, *urls], timeout=60)
    assert done.stdout.split() == [b"certificate", b"served", b"served", b"refused"], done.stderr
