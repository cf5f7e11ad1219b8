def test_each_way_in_which_a_task_proves_nothing_is_named(project):
    project.write("suite/tasks/count/reference/count.py", "from toolz import frequency\n")
    project.write("suite/tasks/count/wrong/fine/count.py", "import toolz\n")
    said = project.cli("validate", "suite", status=1).stdout
    for part in (
        "the reference fails import",
        "wrong/fine passes",
        "there is no reference/pairs.py",
        "0 of 2",
    ):
        assert part in said
