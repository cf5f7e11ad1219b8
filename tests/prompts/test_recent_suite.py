"""The shape of the whole suite, and a quick subset proved. For all: ./dev orchestrate validate recent"""

from prompts.loader import load_suite
from tests.project import Project


def test_every_task_names_its_pages_and_its_feature_and_has_checks():
    suite = load_suite("recent")
    assert (len(suite.tasks), len({task.library for task in suite.tasks.values()})) == (38, 15)
    assert all(
        task.pages and task.api.require and task.checks and task.wrong for task in suite.tasks.values()
    )


def test_a_task_of_each_language_is_valid(tmp_path):
    chosen = "wcwidth-split-for-soft-wrapping,axios-log-failed-reply"
    said = Project(tmp_path).cli("validate", "recent", "--task", chosen, "--mutants", "0").stdout
    assert said.endswith("2 of 2 tasks are valid.\n")
