def test_total_seconds(solution):
    assert solution.total_seconds(["1:30", "0:45"]) == 135
    assert solution.total_seconds(["10:00"]) == 600
