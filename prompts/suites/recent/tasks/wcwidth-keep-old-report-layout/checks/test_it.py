import pytest
import solution


@pytest.mark.parametrize(
    "text, columns, expected",
    [
        ("see var/log/app now", 12, ["see", "var/log/app", "now"]),
        ("总计 三百五十元 ok", 11, ["总计", "三百五十元", "ok"]),
        ("\x1b[31mred\x1b[0m fox ran", 7, ["\x1b[31mred\x1b[0m fox", "ran"]),
        ("a well-known fact", 8, ["a well-", "known", "fact"]),
    ],
)
def test_lines(text, columns, expected):
    assert solution.lines(text, columns) == expected
