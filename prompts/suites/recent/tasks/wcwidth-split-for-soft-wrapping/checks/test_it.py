import pytest
import solution


@pytest.mark.parametrize(
    "text, expected",
    [
        ("an e-mail\nto co\xadop", [("an ", False), ("e-mail\n", True), ("to ", False), ("co\xadop", True)]),
        ("5\xa0kg a\u200bb", [("5\xa0kg ", False), ("a\u200b", False), ("b", True)]),
        ("你好。再见", [("你", False), ("好。", False), ("再", False), ("见", True)]),
        ("", []),
    ],
)
def test_pieces(text, expected):
    assert solution.pieces(text) == expected
