import hmac

import requests
from requests.auth import AuthBase


class Signature(AuthBase):
    def __init__(self, secret):
        self.secret = secret

    def __call__(self, request):
        body = request.body or b""
        if isinstance(body, str):
            body = body.encode()
        message = f"{request.method}\n{request.path_url}\n".encode() + body
        request.headers["X-Signature"] = hmac.new(self.secret, message, "sha256").hexdigest()
        return request


def signing_client(secret):
    session = requests.Session()
    session.auth = Signature(secret)
    return session
