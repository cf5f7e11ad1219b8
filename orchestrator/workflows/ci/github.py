"""Read the event that started a GitHub workflow, and write its summary and its one comment."""

import json
import os
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

import httpx

from contexts.certificates import ssl_context
from orchestrator.errors import BadInput
from orchestrator.report.console import warn

_MARK = "<!-- orchestrate -->"
_LONGEST_COMMENT = 60_000


@dataclass(frozen=True)
class Event:
    name: str
    pull_request: int | None
    is_fork: bool
    token: str = field(repr=False)

    @classmethod
    def from_environment(cls) -> "Event":
        """It takes the token out of the environment, so that no program that we start gets it."""
        try:
            name, path = os.environ["GITHUB_EVENT_NAME"], os.environ["GITHUB_EVENT_PATH"]
        except KeyError:
            raise BadInput(
                "`ci` runs in a GitHub workflow. Elsewhere, use `docs audit` and `check`."
            ) from None
        if name not in ("pull_request", "push", "schedule", "workflow_dispatch"):
            raise BadInput(
                f"on {name}, a fork's code could run with your key. Use pull_request, push, schedule or "
                "workflow_dispatch."
            )
        pull = json.loads(Path(path).read_bytes()).get("pull_request") if name == "pull_request" else None
        # The repository of a deleted fork is null.
        is_fork = bool(
            pull and (pull["head"]["repo"] or {}).get("full_name") != os.environ["GITHUB_REPOSITORY"]
        )
        return cls(name, pull and int(pull["number"]), is_fork, os.environ.pop("GITHUB_TOKEN", ""))

    def report(self, markdown: str, *, only_update: bool = False) -> None:
        """Add to the job's summary. On a pull request, also put the text in our comment."""
        if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
            with Path(summary).open("a", encoding="utf-8") as file:
                file.write(markdown + "\n")
        if self.pull_request and self.token and not self.is_fork:
            try:
                self._comment(f"{_MARK}\n{markdown[:_LONGEST_COMMENT]}", only_update)
            except httpx.HTTPError as error:
                warn(f"cannot comment ({str(error).splitlines()[0]}). Give the job `pull-requests: write`.")

    def _comment(self, body: str, only_update: bool) -> None:
        issues = f"{os.environ['GITHUB_API_URL']}/repos/{os.environ['GITHUB_REPOSITORY']}/issues"
        headers = {"Authorization": f"Bearer {self.token}", "Accept": "application/vnd.github+json"}
        with httpx.Client(base_url=issues, headers=headers, verify=ssl_context(), timeout=60) as client:
            if earlier := self._our_comment(client):
                client.patch(f"/comments/{earlier['id']}", json={"body": body}).raise_for_status()
            elif not only_update:
                client.post(f"/{self.pull_request}/comments", json={"body": body}).raise_for_status()

    def _our_comment(self, client: httpx.Client) -> Any:
        comments: list[Any] = []
        for page in count(1):
            reply = client.get(f"/{self.pull_request}/comments", params={"per_page": 100, "page": page})
            comments += reply.raise_for_status().json()
            if len(comments) < 100 * page:
                break
        return next((c for c in comments if c["body"].startswith(_MARK) and c["user"]["type"] == "Bot"), None)
