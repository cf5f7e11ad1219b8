import solution


def test_keeps_values():
    assert (
        solution.narrow("https://s.test/a?c=red&page=4&q=hat#top", [("c", "blue"), ("c", "a&b")])
        == "https://s.test/a?c=red&q=hat&c=blue&c=a%26b#top"
    )


def test_no_filters():
    assert solution.narrow("/a?c=1&c=2&page=2", []) == "/a?c=1&c=2"
