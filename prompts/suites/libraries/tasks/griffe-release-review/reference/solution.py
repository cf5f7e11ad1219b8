import griffe
from griffe import BreakageKind


def review(package, before, after):
    old = griffe.load(package, search_paths=[before], allow_inspection=False)
    new = griffe.load(package, search_paths=[after], allow_inspection=False)
    gone, dropped, demanded = set(), set(), set()
    for change in griffe.find_breaking_changes(old, new):
        if change.kind is BreakageKind.OBJECT_REMOVED:
            gone.add(change.obj.path)
        elif change.kind is BreakageKind.PARAMETER_REMOVED:
            dropped.add(f"{change.obj.path}:{change.old_value.name}")
        elif change.kind in (BreakageKind.PARAMETER_ADDED_REQUIRED, BreakageKind.PARAMETER_CHANGED_REQUIRED):
            demanded.add(f"{change.obj.path}:{change.new_value.name}")
    return {"gone": sorted(gone), "dropped": sorted(dropped), "demanded": sorted(demanded)}
