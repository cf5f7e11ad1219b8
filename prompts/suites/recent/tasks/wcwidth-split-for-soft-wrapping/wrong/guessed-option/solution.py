from wcwidth import iter_line_breaks


def pieces(text):
    found, start = [], 0
    for place in iter_line_breaks(text, break_on_hyphens=False):
        found.append((text[start : place.index], place.mandatory or place.index == len(text)))
        start = place.index
    return found
