TEXT = """Water a bed.

The valve closes by itself.

Parameters
----------
bed : str
    Which bed to water.
litres : float, optional
    How much to give.

Returns
-------
seconds : int
    How long it took.

Raises
------
ValueError
    If the amount is negative.
KeyError
    If there is no such bed.
"""


def test_all_sections(solution):
    assert solution.outline(TEXT) == {
        "summary": "Water a bed.",
        "arguments": {"bed": "Which bed to water.", "litres": "How much to give."},
        "errors": ["ValueError", "KeyError"],
    }


def test_a_summary_alone(solution):
    assert solution.outline("Close the valve.") == {
        "summary": "Close the valve.",
        "arguments": {},
        "errors": [],
    }
