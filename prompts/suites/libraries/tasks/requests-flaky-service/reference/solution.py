import requests
from requests.adapters import HTTPAdapter
from urllib3.util import Retry


def make_client(attempts):
    policy = Retry(
        total=attempts - 1,
        status_forcelist=[502, 503],
        allowed_methods=["GET", "POST"],
        raise_on_status=False,
        respect_retry_after_header=False,
    )
    session = requests.Session()
    for scheme in ("http://", "https://"):
        session.mount(scheme, HTTPAdapter(max_retries=policy))
    return session
