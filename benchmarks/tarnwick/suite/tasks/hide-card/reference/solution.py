import tarnwick


def hide_card(number):
    return tarnwick.veil(number, show=4)
