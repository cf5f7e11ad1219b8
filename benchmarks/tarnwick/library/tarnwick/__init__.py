"""An invented library, so that no model can know it from its training."""

from collections import Counter


def hyphenize(text):
    return "-".join(text.lower().split())


def snip(text, *, keep):
    return text if len(text) <= keep else text[:keep] + "..."


def veil(text, *, show):
    hidden = max(len(text) - show, 0)
    return "*" * hidden + text[hidden:]


def bundle(items, *, per):
    return [list(items[start : start + per]) for start in range(0, len(items), per)]


def winnow(items):
    return list(dict.fromkeys(items))


def fence(number, bounds):
    low, high = bounds
    return max(low, min(high, number))


def unclock(text):
    minutes, seconds = text.split(":")
    return 60 * int(minutes) + int(seconds)


class Scoreboard:
    def __init__(self):
        self._marks = Counter()

    def mark(self, name):
        self._marks[name] += 1

    def marks_of(self, name):
        return self._marks[name]

    def leader(self):
        return self._marks.most_common(1)[0][0]
