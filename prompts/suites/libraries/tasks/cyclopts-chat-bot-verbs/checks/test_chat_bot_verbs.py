import pytest


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("add 2 40", 42),
        ("add 0 0", 0),
        ("say 'good day'", "good day"),
        ("say hi --upper", "HI"),
        ("add 2", None),
        ("add two 3", None),
        ("dance", None),
    ],
)
def test_the_result_comes_back_in_silence(capsys, solution, line, expected):
    capsys.readouterr()
    try:
        result = solution.handle(line)
    except SystemExit:
        pytest.fail("handle() exits the process")
    assert result == expected and type(result) is type(expected)
    assert tuple(capsys.readouterr()) == ("", "")
