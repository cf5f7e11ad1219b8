import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import httpx
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from orchestrator.gateway.access_terms import AccessTerms
from orchestrator.gateway.providers import Provider
from orchestrator.gateway.upstream import fault_of_connection
from tests.fakes.model_requests import ask, gateway_to
from tests.fakes.provider import fake_provider


@pytest.fixture
def certificate(tmp_path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name, day = x509.Name.from_rfc4514_string("CN=company"), timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    builder = builder.add_extension(
        x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))]), False
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path = tmp_path / "company.pem"
    path.write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem) + private)
    return path


def fault_of_a_request(provider):
    with gateway_to(provider) as gateway, gateway.access(AccessTerms("assistant")) as access:
        ask(access)
    return access.usage.fault


def test_a_companys_certificate_is_trusted_once_it_is_named(certificate, monkeypatch):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    with fake_provider(tls=tls) as provider:
        fault = fault_of_a_request(provider)
        assert fault.kind == "setup" and "SSL_CERT_FILE" in fault.message
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert fault_of_a_request(provider) is None


def test_a_proxy_is_used_except_for_the_hosts_in_no_proxy(monkeypatch):
    with fake_provider() as provider, fake_provider() as proxy:
        # This spells the provider's own loopback address in a way that is not exempt from the proxy.
        provider.url = provider.url.replace("127.0.0.1", "127.1")
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "elsewhere")
        fault_of_a_request(provider)
        assert [logged.path for logged in proxy.requests] == [f"{provider.url}/v1/messages?beta=true"]
        monkeypatch.setenv("no_proxy", "elsewhere,127.1")
        assert fault_of_a_request(provider) is None
        assert (len(proxy.requests), len(provider.requests)) == (1, 1)


def test_a_connections_error_that_has_no_message_is_named():
    fault = fault_of_connection(Provider("openai", "http://localhost:1"), httpx.ReadTimeout(""))
    assert fault.message == "no answer from http://localhost:1: ReadTimeout"
