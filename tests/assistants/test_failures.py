import pytest

from assistants.failures import failure


@pytest.mark.parametrize(
    ("message", "status", "expected"),
    [
        ("nope", 429, ("infra_error", False)),
        ("nope", 529, ("infra_error", False)),
        ("You've hit your limit · resets 3pm", None, ("infra_error", False)),
        ("stream disconnected before completion", None, ("infra_error", False)),
        ("API Error: 403 nope", None, ("infra_error", True)),
        ("Not logged in · Please run /login", None, ("infra_error", True)),
        ("Prompt is too long", 400, ("crashed", False)),
        ("TypeError in line 503", None, ("crashed", False)),
    ],
)
def test_a_providers_fault_is_told_from_the_assistants_own(message, status, expected):
    ending = failure(message, status)
    assert (ending.status, ending.fatal) == expected
