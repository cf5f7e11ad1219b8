"""What a context needs from a run, with no run."""

import sys
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from contexts.corpus.pages import Corpus, Page
from contexts.library import Library
from contexts.splitting import count_tokens
from orchestrator.ecosystems.python.environment import build_environment

LIBRARY = Library("kettle", "2.0", ("kettle",), Path(sys.executable), Path("/nowhere"))


def corpus_of(texts, site=None):
    """A page for each path. Its title is its first line."""
    pages = [
        Page(
            path=path,
            title=text.partition("\n")[0].strip("# \r"),
            text=text,
            source=path,
            url=site and f"{site}/{path.removesuffix('.md')}/",
        )
        for path, text in texts.items()
    ]
    return Corpus(title="kettle", source="docs", pages=tuple(pages))


@contextmanager
def no_progress(label, total):
    yield lambda steps: None


@dataclass
class FakeServices:
    docs: Corpus
    cache: Path
    answer: object = None
    """A function from a prompt to the model's answer. With none, the model is the stand-in."""
    window: int = 100_000
    warnings: list = field(default_factory=list)
    progress = staticmethod(no_progress)
    count_tokens = staticmethod(count_tokens)

    @property
    def stand_in(self):
        return self.answer is None

    def corpus(self, library):
        return self.docs

    def ask(self, prompts):
        return [self.answer(prompt) for prompt in prompts]

    def room(self):
        return self.window

    def environment(self, requirements):
        return build_environment(requirements).interpreter.parent

    def warn(self, message):
        self.warnings.append(message)
