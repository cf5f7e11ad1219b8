def test_percent(solution):
    assert solution.percent(140) == 100
    assert solution.percent(-3) == 0
    assert solution.percent(42) == 42
