"""Load a user's suite, fetching the git repositories that its tasks start from."""

from collections.abc import Collection, Mapping
from functools import partial
from pathlib import Path

from branches.source import source_archive
from orchestrator.cache import cache_folder
from prompts import loader
from prompts.files import Files
from prompts.suite import Suite


def load_suite(
    name_or_path: str | Path,
    parameters: Mapping[str, str] | None = None,
    frozen: Files | None = None,
    *,
    only: Collection[str] = (),
    may_be_empty: bool = False,
) -> Suite:
    """A source that is among a run's `frozen` files is taken from there."""
    fetch = partial(source_archive, cache=cache_folder() / "sources")
    return loader.load_suite(name_or_path, parameters, fetch, frozen, only=only, may_be_empty=may_be_empty)
