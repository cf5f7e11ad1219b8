import wcwidth


def lines(text, columns):
    return wcwidth.SequenceTextWrapper(width=columns, line_break="ascii").wrap(text)
