"""The shape of the whole suite, and a quick subset proved. For all: ./dev orchestrate validate libraries"""

from collections import Counter

from prompts.loader import load_suite
from tests.project import Project

SUITE = load_suite("libraries")


def test_it_has_the_size_and_the_classes_of_the_study():
    tasks = SUITE.tasks.values()
    assert Counter(SUITE.libraries[task.library].library_class for task in tasks) == {
        "niche": 56,
        "churned": 16,
        "control": 12,
    }
    assert len({task.library for task in tasks}) == 11
    assert all("==" in entry for library in SUITE.libraries.values() for entry in library.requirements)
    assert all(task.api.require and task.reference and task.wrong for task in tasks)
    assert sum(bool(task.checks) for task in tasks) == 76


def test_a_subset_is_valid_and_its_wrong_solutions_fail_on_the_api_alone(tmp_path):
    chosen = [
        task.id
        for task in SUITE.tasks.values()
        if task.library in ("requests", "flask", "cyclopts", "griffe")
    ][::4]
    *lines, last = (
        Project(tmp_path)
        .cli("validate", "libraries", "--task", ",".join(chosen), "--mutants", "0")
        .stdout.splitlines()
    )
    assert last == "7 of 7 tasks are valid."
    assert sum("fails api" in line or "fails import, api" in line for line in lines) == 7
