import wcwidth


def lines(text, columns):
    return wcwidth.wrap(text, columns, line_break="ascii")
