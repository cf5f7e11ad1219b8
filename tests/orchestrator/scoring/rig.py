"""A real scorer on a real gateway, and small tasks for it."""

from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from textwrap import dedent

from orchestrator.ecosystems.environments import library_environment
from orchestrator.gateway.prices import Prices
from orchestrator.gateway.providers import Providers
from orchestrator.gateway.server import Gateway
from orchestrator.sandbox.confinement import Sandbox
from orchestrator.scoring.scorer import Scorer
from orchestrator.scoring.settings import ScoringSettings
from prompts.suite import LibrarySpec, Task
from tests.fakes.ledger import MemoryLedger

PLAIN = LibrarySpec(
    name="packaging", requirements=("packaging",), modules=("packaging",), preload=("packaging.version",)
)

ASK = """
import json, os, urllib.request

def ask(text, model="claude-sonnet-4-6", key=None):
    body = {"model": model, "max_tokens": 50, "messages": [{"role": "user", "content": text}]}
    headers = {"x-api-key": key or os.environ["ANTHROPIC_API_KEY"], "content-type": "application/json"}
    url = os.environ["ANTHROPIC_BASE_URL"] + "/v1/messages"
    request = urllib.request.Request(url, json.dumps(body).encode(), headers)
    return json.load(urllib.request.urlopen(request))["content"][0]["text"]
"""


@cache
def sandbox():
    return Sandbox.detect()


def encoded(files):
    return {name: text if isinstance(text, bytes) else dedent(text).encode() for name, text in files.items()}


def task(*metrics, checks=None, **fields):
    fields = {"file": "solution.py", "checks": encoded(checks or {}), **fields}
    return Task(id="task", library="any", prompt="Write it.", metrics=metrics or ("import", "run"), **fields)


def values(scoring):
    return {name: measure.value for name, measure in scoring.measures.items()}


@dataclass
class Rig:
    scorer: Scorer
    as_of: object = None

    def score(self, source, given=None, *, others=None, spec=PLAIN, keep=None):
        given = given or task()
        files = encoded({**({} if source is None else {given.file: source}), **(others or {})})
        environment = library_environment(spec, self.as_of)
        return self.scorer.score(given, spec, environment, files, "secret-pair/task/1", keep)


@contextmanager
def rig(providers=None, *, budget=None, confined=None, **settings):
    with (
        Gateway(providers or Providers.none(), MemoryLedger(budget), Prices({})) as gateway,
        Scorer(confined or sandbox(), gateway, ScoringSettings(**settings)) as scorer,
    ):
        yield Rig(scorer, settings.get("as_of"))
