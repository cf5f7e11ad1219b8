"""Find the user's own files that a context hands to the assistant, such as a skill or an llms.txt."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from contexts.attachment import Attachment, OwnFile, OwnServer
from contexts.corpus.documents import read_file
from contexts.errors import ContextError


def own_files(options: object, attachment: Attachment) -> tuple[OwnFile, ...]:
    """Those that the options name and whose text the attachment carries. So a server's code is none."""
    texts, found = carried_texts(attachment), {}
    in_folders = [*attachment.files, *(name for skill in attachment.skills for name in skill.files)]
    for path in own_paths(options):
        for file in [path / name for name in in_folders] if path.is_dir() else [path]:
            with suppress(ContextError):
                text = read_file(file).text
                if text.strip() and any(text.strip() in carried for carried in texts):
                    name = file.relative_to(path.parent).as_posix()
                    found[file] = OwnFile(name=name, text=text)
    return tuple(found.values())


def own_paths(options: object) -> list[Path]:
    """The files and folders that the options name. A SKILL.md stands for its folder."""
    return [path.parent if path.name == "SKILL.md" else path for path in paths_in(options)]


def carried_texts(attachment: Attachment) -> list[str]:
    settings = [server.settings for server in attachment.servers if isinstance(server, OwnServer)]
    return [
        attachment.stuffed,
        attachment.memory,
        *attachment.files.values(),
        *(text for skill in attachment.skills for text in skill.files.values()),
        *(value for one in settings for value in one.values() if isinstance(value, str)),
    ]


def paths_in(options: object) -> Iterator[Path]:
    """The absolute paths among a context's options, which are given as JSON. Its `docs` are a corpus."""
    if isinstance(options, str):
        if options.startswith("/") and len(options) < 250 and "\0" not in options:
            yield Path(options)
    elif isinstance(options, dict | list | tuple):
        parts = (
            [part for key, part in options.items() if key != "docs"] if isinstance(options, dict) else options
        )
        for part in parts:
            yield from paths_in(part)
