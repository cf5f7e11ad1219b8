import tarnwick


def percent(value):
    return tarnwick.fence(value, (0, 100))
