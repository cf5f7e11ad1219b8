import solution


def test_known_ticket():
    html = solution.render("/// ticket | AB-1\n*soon*\n///", lambda key: key == "AB-1")
    assert html.startswith('<div data-ticket="AB-1">') and "<em>soon</em>" in html


def calls(headings):
    asked = []
    html = solution.render(
        "# Title\n" * headings + "/// ticket | ZZ-9\nlater\n///", lambda key: bool(asked.append(key))
    )
    assert "data-ticket" not in html and "ZZ-9" in html and html.count("<h1>") == headings
    assert set(asked) == {"ZZ-9"}
    return len(asked)


def test_rejection_is_reused():
    assert calls(30) <= calls(3)
