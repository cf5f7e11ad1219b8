import tarnwick


def occurrences(words, wanted):
    board = tarnwick.Scoreboard()
    for word in words:
        board.mark(word)
    return board.marks_of(wanted)
