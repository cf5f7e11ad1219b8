import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from branches.repository import GitError, Repository


@pytest.fixture
def repository(tmp_path):
    return Repository.create(tmp_path / "repo", "About.\n")


def git(repository, *arguments):
    return subprocess.run(
        ["git", "-C", repository.path, *arguments], check=True, capture_output=True, text=True
    ).stdout


def test_each_branch_holds_only_its_pair_and_main_merges_them_all(repository):
    for pair in ("a_x", "a_y"):
        for task in ("t", "u"):
            repository.commit(pair, f"{pair}/{task}/1", "done", {"f.py": pair.encode()})
    repository.merge(repository.branches())

    on_branch = git(repository, "ls-tree", "-r", "--name-only", "a_x").split()
    assert on_branch == ["README.md", "experiments/a_x/t/1/f.py", "experiments/a_x/u/1/f.py"]
    assert set(repository.branches().values()) < set(
        git(repository, "log", "-1", "--format=%P", "main").split()
    )
    assert (repository.path / "experiments/a_y/u/1/f.py").read_text() == "a_y"
    assert git(repository, "status", "--porcelain") == repository.damage() == ""


def test_a_later_merge_takes_only_what_is_new(repository):
    repository.commit("a", "a/t/1", "", {"f": b"1"})
    repository.commit("b", "b/t/1", "", {"f": b"2"})
    repository.merge(repository.branches())
    repository.commit("b", "b/t/2", "", {"f": b"3"})
    assert repository.unmerged(repository.branches()) == ["b"]
    repository.merge(repository.branches())
    merged = repository.head()
    repository.merge(repository.branches())

    assert repository.head() == merged
    assert len(git(repository, "ls-tree", "-r", "main", "experiments").splitlines()) == 3


def test_committing_a_trial_again_after_a_crash_adds_nothing(repository):
    first = repository.commit("a", "a/t/1", "", {"f": b"1"})
    assert repository.commit("a", "a/t/1", "", {"f": b"1"}) == first
    assert repository.trials(repository.branches()) == [("a/t/1", first)]


@settings(max_examples=15)
@given(
    st.dictionaries(
        st.binary(min_size=1, max_size=12).filter(lambda n: not set(n) & set(b"\0/.")), st.binary()
    )
)
def test_any_name_and_any_bytes_come_back_unchanged(tmp_path_factory, named):
    repository = Repository.create(tmp_path_factory.mktemp("git") / "repo", "")
    files = {"d/" + name.decode("utf-8", "surrogateescape"): content for name, content in named.items()}
    assert repository.files(repository.commit("a", "a/t/1", "", files), "a/t/1") == files


@pytest.mark.parametrize(
    "pair", ["o3 mini_llmsfull", "main", "a..b", "x.lock", "é~:?", "-x", "gemini2.5_llmsfull"]
)
def test_a_pair_may_have_a_name_that_git_allows_no_branch(repository, pair):
    repository.commit(pair, f"{pair}/t/1", "", {"f": b"1"})
    repository.merge(repository.branches())
    assert list(repository.branches()) == [pair]
    assert (repository.path / "experiments" / pair / "t/1/f").read_bytes() == b"1"


def test_a_trials_attributes_do_not_change_its_checked_out_bytes(repository):
    repository.commit("a", "a/t/1", "", {".gitattributes": b"* text eol=crlf ident\n", "f": b"$Id$\n"})
    repository.merge(repository.branches())
    assert (repository.path / "experiments/a/t/1/f").read_bytes() == b"$Id$\n"


def test_the_users_repository_and_git_config_have_no_say(tmp_path, monkeypatch):
    theirs = tmp_path / "theirs"
    subprocess.run(["git", "init", "-q", theirs], check=True)
    (tmp_path / ".gitconfig").write_text("this is not valid config")
    before = sorted(theirs.rglob("*"))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GIT_DIR", str(theirs / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(theirs / "index"))

    repository = Repository.create(theirs.parent / "repo", "")
    repository.commit("a", "a/t/1", "", {"f": b"1"})
    repository.merge(repository.branches())

    assert (repository.path / "experiments/a/t/1/f").exists()
    assert sorted(theirs.rglob("*")) == before


def test_a_lost_commit_does_not_read_as_an_empty_workspace(repository):
    assert repository.files(repository.commit("a", "a/t/1", "", {}), "a/t/1") == {}
    with pytest.raises(GitError):
        repository.files("1" * 40, "a/t/1")
