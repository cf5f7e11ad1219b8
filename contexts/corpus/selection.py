"""Leave pages out of a corpus by the user's `include` and `exclude` patterns."""

from collections.abc import Sequence

from pathspec import GitIgnoreSpec

from contexts.corpus.pages import Corpus, Page, Skipped
from contexts.errors import ContextError

LEFT_OUT = ("matches `exclude`", "not in `include`", "another language", "another version")
"""How the reason starts for a page that exists, and was not chosen."""


def patterns(lines: Sequence[str]) -> GitIgnoreSpec:
    try:
        return GitIgnoreSpec.from_lines(lines)
    except ValueError as error:
        raise ContextError(
            f"{error}. Write patterns as in .gitignore, such as changelog.md or api/"
        ) from error


def selected(corpus: Corpus, include: Sequence[str], exclude: Sequence[str]) -> Corpus:
    """A pattern is matched against a page's path, and against its source file."""
    if not include and not exclude:
        return corpus

    def matching(lines: Sequence[str]) -> list[Page]:
        wanted = patterns(lines)
        return [
            page for page in corpus.pages if wanted.match_file(page.path) or wanted.match_file(page.source)
        ]

    included = {page.path for page in (matching(include) if include else corpus.pages)}
    kept = included - {page.path for page in matching(exclude)}
    if not kept:
        raise ContextError(
            f"`include` and `exclude` leave none of the pages of {corpus.source}. "
            f"Their paths look like {corpus.pages[0].path}."
        )
    idle = [line for line in (*include, *exclude) if not matching([line.removeprefix("!")])]
    left_out = [
        Skipped(
            source=page.source, reason="matches `exclude`" if page.path in included else "not in `include`"
        )
        for page in corpus.pages
        if page.path not in kept
    ]
    return corpus.changed(
        pages=tuple(page for page in corpus.pages if page.path in kept),
        skipped=(*corpus.skipped, *left_out),
        warnings=(
            *(f'the pattern "{line}" matches no page of {corpus.source}' for line in idle),
            *corpus.warnings,
        ),
    )
