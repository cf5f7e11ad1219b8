"""Credentials and hosts for Claude Code on a subscription, Bedrock or Vertex, without the gateway."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

_SECRET = ("CLAUDE_CODE_OAUTH_TOKEN", "AWS_BEARER_TOKEN_BEDROCK")
_AWS_KEYS = ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN")
_SECRET_FIELD = re.compile(r'"(?:private_key|client_secret|refresh_token)"\s*:\s*"([^"]*)"')


@dataclass(frozen=True)
class SignIn:
    credential: str
    complete: bool
    variables: dict[str, str] = field(repr=False)
    hosts: tuple[str, ...]
    files: tuple[Path, ...] = ()

    @property
    def secrets(self) -> tuple[str, ...]:
        given = [value for name, value in self.variables.items() if name in (*_SECRET, *_AWS_KEYS)]
        stored = [text for file in self.files for text in _SECRET_FIELD.findall(file.read_text("latin-1"))]
        # Line by line, since a key is printed with its line breaks escaped once, twice or not at all.
        lines = [line for text in stored for line in text.split("\\n") if line and line[:5] != "-----"]
        return (*given, *lines)

    @property
    def problem(self) -> str | None:
        return None if self.complete else f"this sign-in is not set up. Set {self.credential}."


def sign_in_for(service: str) -> SignIn:
    return {"subscription": _subscription, "bedrock": _bedrock, "vertex": _vertex}[service]()


def _subscription() -> SignIn:
    # Not the stored login: renewing it in a trial's home would sign the user out everywhere else.
    given = _given("CLAUDE_CODE_OAUTH_TOKEN")
    credential = "CLAUDE_CODE_OAUTH_TOKEN, from `claude setup-token` (it draws on your plan)"
    return SignIn(credential, bool(given), given, ("api.anthropic.com",))


def _bedrock() -> SignIn:
    given = _given("AWS_REGION", "AWS_BEARER_TOKEN_BEDROCK", *_AWS_KEYS)
    region = given.get("AWS_REGION")
    has_key = "AWS_BEARER_TOKEN_BEDROCK" in given or given.keys() >= set(_AWS_KEYS[:2])
    return SignIn(
        "AWS_REGION, and AWS_BEARER_TOKEN_BEDROCK or AWS_ACCESS_KEY_ID with AWS_SECRET_ACCESS_KEY",
        bool(region and has_key),
        given | {"CLAUDE_CODE_USE_BEDROCK": "1"},
        (f"bedrock-runtime.{region}.amazonaws.com", f"bedrock.{region}.amazonaws.com") if region else (),
    )


def _vertex() -> SignIn:
    names = ("CLOUD_ML_REGION", "ANTHROPIC_VERTEX_PROJECT_ID", "GOOGLE_APPLICATION_CREDENTIALS")
    given = _given(*names)
    key = Path(given.get(names[2], "")).absolute()
    readable = key.is_file() and os.access(key, os.R_OK)
    region = given.get("CLOUD_ML_REGION", "global")
    host = {"global": "aiplatform", "us": "aiplatform.us.rep", "eu": "aiplatform.eu.rep"}.get(
        region, f"{region}-aiplatform"
    )
    return SignIn(
        "CLOUD_ML_REGION, ANTHROPIC_VERTEX_PROJECT_ID and GOOGLE_APPLICATION_CREDENTIALS (a key file)",
        len(given) == len(names) and readable,
        given | {"CLAUDE_CODE_USE_VERTEX": "1", names[2]: str(key)},
        tuple(f"{name}.googleapis.com" for name in (host, "oauth2", "www")),
        (key,) if readable else (),
    )


def _given(*names: str) -> dict[str, str]:
    return {name: value for name in names if (value := os.environ.get(name, "").strip())}
