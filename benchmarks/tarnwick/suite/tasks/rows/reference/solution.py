import tarnwick


def rows(items):
    return tarnwick.bundle(items, per=3)
