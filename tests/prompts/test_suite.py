from prompts.suite import ApiRules, Task


def test_a_tasks_digest_is_the_one_that_the_first_release_stored():
    rules = ApiRules(require=("a.b", ("c", "d")))
    task = Task(id="t", library="l", prompt="Write é.", file="a.py", api=rules, checks={"test_a.py": b"x"})

    assert task.digest == "61281a77b921b404cde0c44b75538b46439f2df2cd4aa5a09409c3782dc8a297"
    assert task.model_copy(update={"fail_on_deprecated": False}).digest == task.digest
    assert task.model_copy(update={"fail_on_deprecated": True}).digest != task.digest
