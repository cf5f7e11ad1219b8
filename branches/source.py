"""Fetch one commit of a user's git repository as an archive, for a task that starts from it."""

import hashlib
import os
import re
import subprocess
import tempfile
from pathlib import Path

from branches.repository import GitError, git_program

# These outrank the repository's own attributes, so that the archive holds every file as it was committed.
_ATTRIBUTES = "* -text -filter -ident -working-tree-encoding -export-ignore -export-subst\n"
_NAMES_A_REPOSITORY = re.compile(r"GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE)")


def source_archive(repo: str, commit: str, cache: Path) -> bytes:
    """A tar.gz without the history. A hash is fetched once. A tag or branch is looked up each time."""
    cache.mkdir(parents=True, exist_ok=True)
    try:
        if not re.fullmatch(r"[0-9a-f]{7,64}", commit):
            listed = _git(cache, "ls-remote", "--", repo, commit).decode(errors="replace").splitlines()
            found = {name: value for value, name in map(str.split, listed)}
            names = (commit, f"refs/tags/{commit}", f"refs/heads/{commit}")
            if not (hashes := [found[name] for name in names if name in found]):
                raise GitError("it has no such tag or branch")
            key = hashes[0]
        else:
            key = commit
        cached = cache / f"{hashlib.sha256(os.fsencode(f'{repo} {key}')).hexdigest()[:32]}.tar.gz"
        if not cached.exists():
            _fetch(repo, key, cached)
    except GitError as error:
        said = f"cannot get {commit} from {repo}: {error}. Check `repo` and `commit`, and your access."
        raise GitError(re.sub(r"//[^/@\s]+@", "//", said)) from None
    return cached.read_bytes()


def _fetch(repo: str, commit: str, target: Path) -> None:
    with tempfile.TemporaryDirectory(dir=target.parent) as name:
        scratch = Path(name)
        _git(scratch, "init", "--quiet", "--bare", "--template=")
        (scratch / "info").mkdir(exist_ok=True)
        (scratch / "info" / "attributes").write_text(_ATTRIBUTES)
        try:
            _git(scratch, "--git-dir=.", "fetch", "--quiet", "--depth=1", "--", repo, commit)
        except GitError:  # a short hash can only be found in the whole history
            _git(scratch, "--git-dir=.", "fetch", "--quiet", "--", repo, "+refs/*:refs/source/*")
        _git(scratch, "--git-dir=.", "archive", "--format=tar.gz", "-1", "--output=files", commit)
        (scratch / "files").replace(target)


def _git(folder: Path, *arguments: str) -> bytes:
    """With the user's git settings, which hold their proxy and their access to private repositories."""
    env = {name: value for name, value in os.environ.items() if not _NAMES_A_REPOSITORY.fullmatch(name)}
    done = subprocess.run(
        [git_program(), *arguments],
        cwd=folder,
        env=env | {"GIT_TERMINAL_PROMPT": "0"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    if done.returncode:
        raise GitError(
            done.stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
        )
    return done.stdout
