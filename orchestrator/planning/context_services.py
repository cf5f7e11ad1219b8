"""What a context can use while it is prepared: the corpus, token counts, and a model's answers."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from functools import cached_property
from pathlib import Path
from typing import Self, TypeVar, cast

from contexts.context import Services
from contexts.corpus.pages import Corpus
from contexts.corpus.selection import require_faithful
from contexts.errors import ContextError
from contexts.library import Library
from contexts.splitting import count_tokens
from orchestrator.cache import cache_folder, write_atomically
from orchestrator.ecosystems.python.environment import programs_folder
from orchestrator.engine.budget import Budget
from orchestrator.engine.schedule import with_progress
from orchestrator.errors import Incomplete
from orchestrator.gateway.client import ModelClient, ModelError
from orchestrator.gateway.models import DEFAULT_MODELS, api_of, max_output, window
from orchestrator.gateway.prices import plain_name
from orchestrator.gateway.server import Gateway
from orchestrator.planning.consent import payer
from orchestrator.planning.loading_docs import read_docs
from orchestrator.planning.model_checks import client_name
from orchestrator.planning.plan import ConfiguredAssistant, Plan
from orchestrator.report import console
from orchestrator.spend import STAND_IN
from prompts.yaml_file import unknown

_WORKING_ROOM = 65_000
"""Tokens for the assistant's own prompt and tools, its work, and the margin at which it starts to compact."""
_SHOWN_SKIPS = 5

Made = TypeVar("Made")


class ContextServices:
    def __init__(self, plan: Plan, budget: Budget) -> None:
        self.corpora: dict[str, Corpus] = {}
        self.other_corpora: dict[tuple[str, str], Corpus] = {}
        """Those of contexts that have their own docs, by library and source."""
        self.warnings: list[str] = []
        self.unanswered: set[str] = set()
        """What contexts have asked that is not in the cache. `answered` pays for it."""
        self._asked: set[str] = set()
        self._plan, self.budget, self._stack = plan, budget, ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @cached_property
    def gateway(self) -> Gateway:
        plan = self._plan
        return self._stack.enter_context(Gateway(plan.providers, self.budget, plan.prices))

    @cached_property
    def rewriter(self) -> str | None:
        """The model that `ask` asks: the first of the study's that our own client can call."""
        callable_ = [client_name(model) for model in self._plan.gateway_models if api_of(model) != "gemini"]
        real = any(configured.model != STAND_IN for configured in self._plan.assistants)
        fallback = DEFAULT_MODELS["anthropic"] if real and self._plan.providers.has("anthropic") else None
        return callable_[0] if callable_ else fallback

    @property
    def cache(self) -> Path:
        return cache_folder()

    @property
    def stand_in(self) -> bool:
        return self.rewriter is None

    def corpus(self, library: Library) -> Corpus:
        name, real = self._in_the_suite(library)
        if name not in self.corpora:
            self.corpora[name] = self._ready(name, self._load(name, real))
        return self.corpora[name]

    def with_docs(self, source: str | Mapping[str, str]) -> Services:
        libraries = self._plan.libraries
        if isinstance(source, str) and len(libraries) > 1:
            raise ContextError(
                f"one docs source cannot serve several libraries. Write docs: {{{libraries[0]}: SOURCE}}."
            )
        sources = {libraries[0]: source} if isinstance(source, str) else source
        for name in sources.keys() - self._plan.suite.libraries.keys():
            raise ContextError(unknown("library", name, self._plan.suite.libraries))
        return cast(Services, _WithDocs(self, sources))

    def corpus_from(self, sources: Mapping[str, str], library: Library) -> Corpus:
        """A library that has no source here gets the study's docs."""
        name, real = self._in_the_suite(library)
        if (source := sources.get(name)) is None:
            return self.corpus(library)
        if (name, source) not in self.other_corpora:
            self.other_corpora[name, source] = self._ready(name, self._read(source, real))
        return self.other_corpora[name, source]

    def _in_the_suite(self, library: Library) -> tuple[str, Library]:
        """Its key in the suite, which need not be its package's name, and the library with no disguise."""
        specs = self._plan.suite.libraries
        name = next(name for name in self._plan.libraries if specs[name].name == library.name)
        return name, disguise.real if (disguise := self._plan.disguises.get(name)) else library

    def _read(self, source: str, library: Library) -> Corpus:
        return read_docs(source, library, self._plan.study.include, self._plan.study.exclude)

    def _ready(self, name: str, corpus: Corpus) -> Corpus:
        require_faithful(corpus)
        console.say(f"Docs of {name}: {len(corpus.pages)} pages from {corpus.source}")
        for warning in corpus.warnings[:_SHOWN_SKIPS]:
            self.warn(warning)
        for skipped in corpus.skipped[:_SHOWN_SKIPS]:
            console.warn(f"left out of the docs: {skipped.source} ({skipped.reason})")
        if max(len(corpus.warnings), len(corpus.skipped)) > _SHOWN_SKIPS:
            console.warn(f"there is more. To see all: orchestrate docs snapshot {corpus.source}")
        disguise = self._plan.disguises.get(name)
        return disguise.corpus(corpus) if disguise else corpus

    def _load(self, name: str, library: Library) -> Corpus:
        docs, installed = self._plan.study.docs, f"package:{library.name}"
        if named := (docs.get(name) if isinstance(docs, dict) else docs):
            return self._read(named, library)
        default = self._plan.suite.libraries[name].docs or installed
        if not default.lower().startswith(("http://", "https://")):
            return self._read(default, library)
        if all(configured.model == STAND_IN for configured in self._plan.assistants):
            return self._read(installed, library)
        try:
            return self._read(default, library)
        except ContextError as error:
            self.warn(
                f"the suite's docs cannot be used ({str(error).rstrip('.')}). Using {installed} instead."
            )
            return self._read(installed, library)

    def ask(self, prompts: Sequence[str]) -> list[str]:
        if self.rewriter is None:
            raise ContextError("this context needs a real model. Set ANTHROPIC_API_KEY.")
        stored = {prompt: self._answer_path(prompt) for prompt in prompts}
        self.unanswered.update(prompt for prompt, path in stored.items() if not path.exists())
        return [stored[p].read_text("utf-8") if stored[p].exists() else "" for p in prompts]

    def _answer_path(self, prompt: str) -> Path:
        asked = f"{payer(self._plan.providers, str(self.rewriter))}\n{self.rewriter}\n{prompt}"
        return self.cache / "answers" / hashlib.sha256(asked.encode()).hexdigest()

    def answered(self, work: Callable[[], Made]) -> Made:
        """Do the work, pay for what it asks, and repeat it with the answers. Call only after consent."""
        while True:
            if prompts := sorted(self.unanswered - self._asked):
                self._asked.update(prompts)
                self._answer(str(self.rewriter), prompts)
            self.unanswered.clear()
            made = work()
            if self.unanswered <= self._asked:
                return made

    def _answer(self, model: str, prompts: Sequence[str]) -> None:
        """Ask each question in one request, as the judge does, and cache the answers.

        A `Writer` cannot do this: it makes a run, and no run can start before it has these answers.
        """
        client, before = ModelClient(self.gateway, model, "rewrite"), self.budget.spent
        limits = self._plan.study.limits.get(plain_name(model))
        longest = max_output(plain_name(model), limits) if limits else 0

        def ask_one(prompt: str) -> None:
            try:
                answer = client.ask(prompt, max_tokens=longest)
                write_atomically(self._answer_path(prompt), answer.encode(errors="replace"))
            except ModelError as error:
                # A refused or overlong answer for one page must not stop all the others.
                if error.fault:
                    raise

        try:
            with_progress(f"Asking {model}", ask_one, prompts, max(4, self._plan.study.jobs))
        except ModelError as error:
            spent = f"${self.budget.spent - before:.2f} was spent, and the answers so far are cached"
            raise Incomplete(
                f"rewriting stopped: {str(error).rstrip('.')}. {spent}. Run the command again.",
                out_of_budget=self.budget.refused,
            ) from None
        cost = f"${self.budget.spent - before:.2f}" if self._plan.prices.known(model) else "unknown"
        console.say(f"{len(prompts)} answers from {model}; cost: {cost}")

    def room(self) -> int:
        return min(map(self._room_with, self._plan.assistants))

    def _room_with(self, configured: ConfiguredAssistant) -> int:
        model = configured.model
        usable = configured.assistant.usable_window(model, window(model, self._plan.study.limits.get(model)))
        return max(usable - _WORKING_ROOM, min(usable, _WORKING_ROOM) // 2 - configured.profile.own_tokens, 0)

    def count_tokens(self, text: str) -> int:
        models = [model for model in self._plan.gateway_models if api_of(model) == "anthropic"]
        counts = [ModelClient(self.gateway, model, "rewrite").count_tokens(text) for model in models]
        return (
            max(counts)
            if counts and len(models) == len(self._plan.assistants)
            else max([count_tokens(text), *counts])
        )

    def environment(self, requirements: Sequence[str]) -> Path:
        return programs_folder(requirements)

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)
            console.warn(message)

    def progress(self, label: str, total: int) -> AbstractContextManager[Callable[[int], None]]:
        return console.progress(label, total)


class _WithDocs:
    """The run's services with another corpus."""

    def __init__(self, services: ContextServices, sources: Mapping[str, str]) -> None:
        self._services, self._sources = services, sources

    def corpus(self, library: Library) -> Corpus:
        return self._services.corpus_from(self._sources, library)

    def __getattr__(self, name: str) -> object:
        return getattr(self._services, name)
