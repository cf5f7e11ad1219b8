"""The certificates that HTTPS connections trust: the system's, certifi's and those named by variables."""

import os
import ssl
from pathlib import Path

import certifi

CERTIFICATE_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS")


def certificate_files() -> dict[str, Path]:
    """The readable files that the user's environment names, by variable."""
    named = {variable: os.environ.get(variable, "") for variable in CERTIFICATE_VARIABLES}
    return {variable: Path(file).absolute() for variable, file in named.items() if os.access(file, os.R_OK)}


def ssl_context() -> ssl.SSLContext:
    """Raises OSError if a named file holds no certificates."""
    context = ssl.create_default_context()
    for file in (Path(certifi.where()), *certificate_files().values()):
        context.load_verify_locations(file)
    return context
