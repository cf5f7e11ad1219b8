def test_hide_card(solution):
    assert solution.hide_card("12345678") == "****5678"
    assert solution.hide_card("987654") == "**7654"
