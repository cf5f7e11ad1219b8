import tarnwick


def slug(title):
    return tarnwick.hyphenize(title)
