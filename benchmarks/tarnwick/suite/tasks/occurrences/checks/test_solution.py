def test_occurrences(solution):
    assert solution.occurrences(["a", "b", "a"], "a") == 2
    assert solution.occurrences(["a"], "z") == 0
