import pytest

from contexts.attachment import Attachment
from orchestrator.engine.workspace import prompt_for
from prompts.suite import Task


@pytest.mark.parametrize(
    ("prompt", "file", "added"),
    [("Boil.", "a.py", "\n\nWrite the code to `a.py`."), ("Boil in a.py.", "a.py", "")],
)
def test_the_assistant_is_told_which_file_is_scored(prompt, file, added):
    task = Task.model_construct(prompt=prompt, file=file)
    assert prompt_for(task, Attachment()) == prompt + added
