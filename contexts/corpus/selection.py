"""Choose the pages of a corpus: by the user's `include` and `exclude`, in one language and version."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from pathspec import GitIgnoreSpec

from contexts.corpus.editions import other_editions
from contexts.corpus.pages import AS_WRITTEN, SHORTFALL, Corpus, Difference, Page, Skipped
from contexts.errors import ContextError

LEFT_OUT = ("matches `exclude`", "not in `include`", "another language", "another version")
"""How the reason starts for a page that exists, and was not chosen."""
_MOST_NAMED = 6


def patterns(lines: Sequence[str]) -> GitIgnoreSpec:
    try:
        return GitIgnoreSpec.from_lines(lines)
    except ValueError as error:
        raise ContextError(
            f"{error}. Write patterns as in .gitignore, such as changelog.md or api/"
        ) from error


def selected(corpus: Corpus, include: Sequence[str], exclude: Sequence[str]) -> Corpus:
    """Return the chosen pages, with warnings on what they lack. Patterns match a path or a source file."""

    def wanted(skip: Skipped) -> bool:
        is_included = not include or patterns(include).match_file(skip.source)
        return is_included and not patterns(exclude).match_file(skip.source)

    def matching(lines: Sequence[str]) -> list[Page]:
        spec = patterns(lines)
        return [page for page in corpus.pages if spec.match_file(page.path) or spec.match_file(page.source)]

    corpus = corpus.changed(skipped=tuple(one for one in corpus.skipped if not one.unreadable or wanted(one)))
    included = {page.path for page in (matching(include) if include else corpus.pages)}
    kept = included - {page.path for page in matching(exclude)}
    if not kept:
        raise ContextError(
            f"`include` and `exclude` leave none of the pages of {corpus.source}. "
            f"Their paths look like {corpus.pages[0].path}."
        )
    idle = [line for line in (*include, *exclude) if not matching([line.removeprefix("!")])]
    left_out = {
        page.path: "matches `exclude`" if page.path in included else "not in `include`"
        for page in corpus.pages
        if page.path not in kept
    }
    # A package's `v3` is API that it ships, and no edition of its docs.
    chosen = [page for page in corpus.pages if page.path in kept and not corpus.source.startswith("package:")]
    editions = other_editions(chosen, corpus.editions)
    left_out |= editions
    pages = tuple(page for page in corpus.pages if page.path not in left_out)
    gone = [page for page in corpus.pages if page.path in left_out]
    skipped = (*corpus.skipped, *(Skipped(source=page.source, reason=left_out[page.path]) for page in gone))
    about_others = {gap for page in gone for gap in page.gaps} - {gap for page in pages for gap in page.gaps}
    unread = {page.source for page in gone}
    differences = tuple(
        one
        for one in corpus.differences
        if one.source not in unread and not patterns(exclude).match_file(one.source)
    )
    warnings = [
        *_what_is_missing(pages, skipped, corpus.build),
        *_how_it_differs(differences, corpus.build),
        *(f'the pattern "{line}" matches no page of {corpus.source}' for line in idle),
        *(
            f"{count} pages in {reason} are left out. To read that one, name its folder with `include`"
            for reason, count in Counter(editions.values()).items()
        ),
        *(one for one in corpus.warnings if one not in about_others and not one.startswith(SHORTFALL)),
    ]
    return corpus.changed(
        pages=pages, skipped=skipped, differences=differences, warnings=tuple(dict.fromkeys(warnings))
    )


def _what_is_missing(pages: Sequence[Page], skipped: Sequence[Skipped], build: str) -> list[str]:
    """Return the warnings that go first, so that they are shown with every result."""
    gaps, unread = [len(page.gaps) for page in pages if page.gaps], [one for one in skipped if one.unreadable]
    said = []
    if gaps:
        count = f"{sum(gaps)}, on {len(gaps)} of {len(pages)} pages"
        said.append(f"the docs lack parts that cannot be expanded: {count}. {build}".rstrip(". "))
    if unread:
        first = f"{unread[0].source} ({unread[0].reason})"
        said.append(f"the docs lack pages that cannot be read: {len(unread)}, such as {first}")
    return said


def _how_it_differs(differences: Sequence[Difference], build: str) -> list[str]:
    kinds, parts = defaultdict[str, list[Difference]](list), []
    for one in sorted(differences, key=lambda one: -one.count):
        kinds[one.what].append(one)
    for what, found in kinds.items():
        names, count = list(dict.fromkeys(one.source for one in found)), sum(one.count for one in found)
        most = _MOST_NAMED // 2 if count else _MOST_NAMED
        named = ", ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")
        parts.append(f"{what}: {count} ({named})" if count else f"{what}: {named}")
    return (
        [f"the site may differ from these docs in {'; '.join(parts)}. {build}".rstrip(". ")] if parts else []
    )


def require_faithful(corpus: Corpus) -> None:
    """Refuse docs in which most pages lack content, before they are paid for or shipped."""
    lacking = [page for page in corpus.pages if any(AS_WRITTEN not in gap for gap in page.gaps)]
    if corpus.build and len(lacking) >= 5 and 2 * len(lacking) > len(corpus.pages):
        raise ContextError(
            f"{len(lacking)} of the {len(corpus.pages)} pages of {corpus.source} lack content. The first is "
            f"{lacking[0].gaps[0]}. {corpus.build}. To use them as they are, save them with "
            "`orchestrate docs snapshot --out DIR`, and name DIR."
        )
