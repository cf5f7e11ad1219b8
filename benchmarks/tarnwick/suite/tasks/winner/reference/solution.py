import tarnwick


def winner(votes):
    board = tarnwick.Scoreboard()
    for vote in votes:
        board.mark(vote)
    return board.leader()
