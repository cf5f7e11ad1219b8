"""The two output streams: data goes to stdout, and progress to stderr."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Text from users, docs or models, with whatever would steer a terminal spelt out."""
    return _CONTROL.sub(lambda found: ascii(found.group())[1:-1], text.replace("\r\n", "\n"))


def console(*, stderr: bool = False) -> Console:
    """Strings are printed as they are: style comes from `rich.text.Text`, never from markup."""
    made = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    if not made.is_terminal:
        made.width = 200
    return made


def say(message: str) -> None:
    console(stderr=True).print(printable(message), soft_wrap=True)


def warn(message: str) -> None:
    console(stderr=True).print(f"warning: {printable(message)}", style="yellow", soft_wrap=True)


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """A bar on a terminal, and elsewhere a plain line at the start and every ten seconds."""
    stream = console(stderr=True)
    if not stream.is_terminal:
        say(f"{label} ({total})")
        done, said_at = 0, time.monotonic()

        def advance(steps: int) -> None:
            nonlocal done, said_at
            done += steps
            if time.monotonic() - said_at > 10:
                said_at = time.monotonic()
                say(f"{label}: {done} of {total}")

        yield advance
        return
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    with Progress(*columns, console=stream, transient=True) as bar:
        task = bar.add_task(printable(label), total=total)
        yield lambda steps: bar.advance(task, steps)
