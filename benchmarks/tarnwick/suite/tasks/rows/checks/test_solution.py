def test_rows(solution):
    assert solution.rows([1, 2, 3, 4]) == [[1, 2, 3], [4]]
    assert solution.rows(list("abcdef")) == [["a", "b", "c"], ["d", "e", "f"]]
