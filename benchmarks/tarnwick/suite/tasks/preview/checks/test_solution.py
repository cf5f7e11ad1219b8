def test_preview(solution):
    assert solution.preview("abcdefghijklmnop") == "abcdefghij..."
    assert solution.preview("0123456789012") == "0123456789..."
