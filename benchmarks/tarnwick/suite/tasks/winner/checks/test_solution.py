def test_winner(solution):
    assert solution.winner(["bo", "al", "al"]) == "al"
    assert solution.winner(["cy", "cy", "al"]) == "cy"
