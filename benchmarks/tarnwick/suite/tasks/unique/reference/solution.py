import tarnwick


def unique(names):
    return tarnwick.winnow(names)
