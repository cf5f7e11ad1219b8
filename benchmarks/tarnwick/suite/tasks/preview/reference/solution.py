import tarnwick


def preview(text):
    return tarnwick.snip(text, keep=10)
