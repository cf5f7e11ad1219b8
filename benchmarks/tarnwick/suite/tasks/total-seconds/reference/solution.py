import tarnwick


def total_seconds(times):
    return sum(tarnwick.unclock(time) for time in times)
