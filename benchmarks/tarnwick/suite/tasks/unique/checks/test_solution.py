def test_unique(solution):
    assert solution.unique(["b", "a", "b", "c"]) == ["b", "a", "c"]
    assert solution.unique(["x", "x"]) == ["x"]
