"""Load a user's suite, fetching the git repositories that its tasks start from."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from branches.source import source_archive
from orchestrator.cache import cache_folder
from prompts import loader
from prompts.suite import Files, Suite


def load_suite(
    name_or_path: str | Path, parameters: Mapping[str, str] | None = None, frozen: Files | None = None
) -> Suite:
    """A source that is among a run's `frozen` files is taken from there."""
    return loader.load_suite(
        name_or_path, parameters, partial(source_archive, cache=cache_folder() / "sources"), frozen
    )
