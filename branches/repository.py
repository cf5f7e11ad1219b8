"""A run's repository: a branch per pair, a commit per trial, and a `main` that merges them all.

Git never runs in a folder that an assistant has touched. Files arrive as bytes, through fast-import.
"""

import re
import shutil
import tempfile
import time
from collections.abc import Collection, Mapping
from pathlib import Path
from urllib.parse import unquote

_ATTRIBUTES = "* -text -filter -ident -working-tree-encoding -export-ignore\n"


class GitError(OSError):
    """Git is missing or has failed, as on a full disk."""


def git_program() -> str:
    program = shutil.which("git")
    if program is None:
        raise GitError("git is not on PATH. Install it from your package manager.")
    return program


def trial_folder(trial: str) -> str:
    return f"experiments/{trial}"


class Repository:
    def __init__(self, path: Path) -> None:
        self._own_tips: dict[str, str] = {}
        self.path = path.absolute()

    @classmethod
    def create(cls, path: Path, description: str) -> "Repository":
        path.mkdir(parents=True)
        repository = cls(path)
        repository._git("init", "--quiet", "--template=", "--initial-branch=main")
        # These outrank any .gitattributes that a trial wrote, so a checkout gives its exact bytes.
        (path / ".git" / "info").mkdir(exist_ok=True)
        (path / ".git" / "info" / "attributes").write_text(_ATTRIBUTES)
        start = _commit("refs/heads/main", "Start the run") + _file("README.md", description.encode())
        repository._import(start + b"reset refs/tags/start\nfrom :1\n")
        return repository

    def commit(
        self,
        pair: str,
        trial: str,
        message: str,
        files: Mapping[str, bytes],
        executable: Collection[str] = (),
    ) -> str:
        """Add a trial's files to its pair's branch. Doing so again after a crash gives the same commit."""
        tip = self._own_tips.pop(pair, None)
        tip = tip or self._git("for-each-ref", "--format=%(objectname) %(subject)", _branch(pair)).decode()
        parent, _, subject = tip.strip().partition(" ")
        if subject == trial:
            return parent
        stream = _commit(_branch(pair), f"{trial}\n\n{message}")
        stream += f"from {parent or 'refs/tags/start^0'}\n".encode()
        stream += b"".join(
            _file(f"{trial_folder(trial)}/{name}", files[name], name in executable) for name in sorted(files)
        )
        commit = self._import(stream)
        self._own_tips[pair] = f"{commit} {trial}"
        return commit

    def files(self, commit: str, trial: str) -> dict[str, bytes]:
        return self.files_of({trial: commit})[trial]

    def files_of(self, commits: Mapping[str, str]) -> dict[str, dict[str, bytes]]:
        """The files of many trials, given each one's commit, in a few calls of git."""
        found: dict[str, dict[str, bytes]] = {trial: {} for trial in commits}
        wanted = [(trial, "", f"{commit}:{trial_folder(trial)}") for trial, commit in commits.items()]
        while wanted:
            names = "".join(f"{name}\n" for _, _, name in wanted).encode()
            output, at, below = self._git("cat-file", "--batch", stdin=names), 0, []
            for trial, path, _ in wanted:
                end = output.index(b"\n", at)
                header, at = output[at:end].split(), end + 1
                if header[-1] == b"missing":  # git has no empty folders
                    continue
                content, at = output[at : at + int(header[2])], at + int(header[2]) + 1
                if header[1] == b"blob":
                    found[trial][path] = content
                else:
                    below += [(trial, f"{path}/{n}" if path else n, oid) for n, oid in _entries(content)]
            wanted = below
        for trial in (trial for trial in commits if not found[trial]):
            self._git("cat-file", "-e", commits[trial])  # a lost commit must not read as an empty workspace
        return found

    def head(self) -> str | None:
        try:
            return self._git("rev-parse", "HEAD").decode().strip()
        except GitError:
            return None

    def branches(self) -> dict[str, str]:
        """Each pair's newest commit."""
        lines = self._git("for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads").decode()
        return {unquote(name): tip for name, tip in map(str.split, lines.splitlines()) if name != "main"}

    def trials(self, pairs: Collection[str]) -> list[tuple[str, str]]:
        """The trial and the commit of every commit on these pairs' branches. Others may be the user's."""
        tips = [tip for pair, tip in self.branches().items() if pair in pairs]
        log = self._git("log", "--no-merges", "--format=%s %H", "^refs/tags/start", *tips).decode(
            errors="replace"
        )
        return [(trial, commit) for trial, _, commit in (line.rpartition(" ") for line in log.splitlines())]

    def unmerged(self, pairs: Collection[str]) -> list[str]:
        listed = self._git(
            "for-each-ref", "--no-merged=refs/heads/main", "--format=%(refname:lstrip=2)", "refs/heads"
        )
        return [pair for pair in map(unquote, listed.decode().split()) if pair in pairs]

    def merge(self, pairs: Collection[str]) -> None:
        """Merge the branches into `main`, and check it out. Pairs share no path, so nothing can conflict."""
        tips = self.branches()
        if pairs := self.unmerged(pairs):
            names = "".join(f"{tips[pair]}:{trial_folder(pair)}\n" for pair in pairs).encode()
            trees = self._git("cat-file", "--batch-check", stdin=names).decode().splitlines()
            stream = _commit("refs/heads/main", "Merge the pairs' branches\n\n" + "\n".join(pairs))
            stream += b"from refs/heads/main^0\n" + "".join(f"merge {tips[p]}\n" for p in pairs).encode()
            for pair, tree in zip(pairs, trees, strict=True):
                if not tree.endswith("missing"):
                    stream += f"M 040000 {tree.split()[0]} {_quoted(trial_folder(pair))}\n".encode()
            self._import(stream)
        # Someone who is looking at a branch keeps their checkout.
        if (self.path / ".git" / "HEAD").read_text().strip() == "ref: refs/heads/main":
            self._git("read-tree", "--reset", "-u", "refs/heads/main")

    def damage(self) -> str:
        """What `git fsck` objects to, or nothing."""
        try:
            self._git("fsck", "--no-dangling", "--no-progress")
        except GitError as error:
            return str(error)
        return ""

    def clear_locks(self) -> None:
        """Remove what a killed git left behind. Only for the holder of the run's lock."""
        for pattern in ("*.lock", "refs/**/*.lock", "objects/*/tmp_*", "fast_import_crash_*"):
            for path in (self.path / ".git").glob(pattern):
                path.unlink(missing_ok=True)

    def _import(self, stream: bytes) -> str:
        commands = stream + b"get-mark :1\ndone\n"
        return self._git("fast-import", "--quiet", "--done", stdin=commands).decode().strip()

    def _git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        program = git_program()
        from git import Git

        # GitPython would pass on our environment, where GIT_DIR can name the user's own repository.
        clean = ["/usr/bin/env", "-i", "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=/dev/null", "LC_ALL=C"]
        # A run folder may have come from someone else, and its config with it.
        inert = ["-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false", "-c", "core.fsync=committed"]
        with tempfile.TemporaryFile() as source:
            source.write(stdin)
            source.seek(0)
            status, output, errors = Git(self.path).execute(
                [*clean, f"GIT_DIR={self.path / '.git'}", program, *inert, *arguments],
                istream=source,
                with_extended_output=True,
                with_exceptions=False,
                stdout_as_string=False,
                strip_newline_in_stdout=False,
                start_new_session=True,
            )
        if status:
            raise GitError(
                f"git {arguments[0]} failed in {self.path}: {errors or output.decode(errors='replace')}"
            )
        return bytes(output)


def _commit(reference: str, message: str) -> bytes:
    header = f"commit {reference}\nmark :1\ncommitter orchestrate <> {int(time.time())} +0000\n"
    return header.encode() + _data(message.rstrip().encode() + b"\n")


def _branch(pair: str) -> str:
    """A folder of code made elsewhere can have a name that git does not allow a branch."""
    unfit = r"[^A-Za-z0-9_.+-]|^[.-]|\.(?=\.|$|lock$)|^m(?=ain$)"
    return "refs/heads/" + re.sub(unfit, lambda found: "".join(f"%{b:02X}" for b in found[0].encode()), pair)


def _file(path: str, content: bytes, executable: bool = False) -> bytes:
    return f"M {100755 if executable else 100644} inline {_quoted(path)}\n".encode() + _data(content)


def _quoted(path: str) -> str:
    return '"' + "".join(f"\\{byte:03o}" for byte in path.encode("utf-8", "surrogateescape")) + '"'


def _data(content: bytes) -> bytes:
    return b"data %d\n%b\n" % (len(content), content)


def _entries(tree: bytes) -> list[tuple[str, str]]:
    """The names and object ids in a raw tree."""
    entries, at = [], 0
    while at < len(tree):
        start, end = tree.index(b" ", at) + 1, tree.index(b"\0", at)
        entries.append((tree[start:end].decode("utf-8", "surrogateescape"), tree[end + 1 : end + 21].hex()))
        at = end + 21
    return entries
