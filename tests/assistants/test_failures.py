import pytest

from assistants.failures import direct_failure, failure

PAUSE, SCORED = ("infra_error", True, None), ("crashed", False, None)


def waiting(seconds):
    return "infra_error", False, seconds


@pytest.mark.parametrize(
    ("message", "status", "expected"),
    [
        ("nope", 429, waiting(60)),
        ("nope", 529, waiting(15)),
        ("You've hit your session limit · resets 3:45pm", 429, PAUSE),
        ("You've hit your limit · resets 3pm", None, PAUSE),
        ("Server is temporarily limiting requests (not your usage limit)", 429, waiting(60)),
        ("stream disconnected before completion", None, waiting(15)),
        ("API Error: 403 nope", None, PAUSE),
        ("Not logged in · Please run /login", None, PAUSE),
        ("Prompt is too long", 400, SCORED),
        ("The schema of the tool `connect` or `login` is invalid", 400, SCORED),
        ("TypeError in line 503", None, SCORED),
    ],
)
def test_a_direct_providers_fault_is_told_from_the_assistants_own(message, status, expected):
    ending = direct_failure(message, status, answered=True)
    assert (ending.status, ending.fatal, ending.wait) == expected


def test_behind_the_gateway_a_status_counts_and_words_do_not():
    assert failure("could not connect to the network: rate limit").status == "crashed"
    assert failure("nope", 503).status == "infra_error"
