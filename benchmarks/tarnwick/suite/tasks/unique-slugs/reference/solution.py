import tarnwick


def unique_slugs(titles):
    return tarnwick.winnow([tarnwick.hyphenize(title) for title in titles])
