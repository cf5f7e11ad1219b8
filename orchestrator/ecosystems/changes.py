"""Find the lines that an assistant changed or added, compared with the task's starter."""

from difflib import SequenceMatcher

_LONGEST_COMPARED = 20_000
"""Lines. Comparing takes quadratic time, so in a longer file a line is changed only if its text is new."""


def changed_lines(before: bytes, after: bytes) -> set[int]:
    """Numbers from 1, in `after`. A change of indentation or of line endings alone does not count."""
    old, new = ([line.strip() for line in content.splitlines()] for content in (before, after))
    if max(len(old), len(new)) > _LONGEST_COMPARED:
        known = set(old)
        return {number for number, line in enumerate(new, 1) if line not in known}
    spans = SequenceMatcher(None, old, new).get_opcodes()
    return {line + 1 for kind, _, _, start, end in spans if kind != "equal" for line in range(start, end)}
