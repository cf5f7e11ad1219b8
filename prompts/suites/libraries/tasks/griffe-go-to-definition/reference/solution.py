import griffe


def definition(folder, name):
    top, _, rest = name.partition(".")
    package = griffe.load(
        top,
        search_paths=[folder],
        allow_inspection=False,
        resolve_aliases=True,
        resolve_implicit=True,
        resolve_external=False,
    )
    try:
        found = package[rest]
    except KeyError:
        return None
    if found.is_alias:
        found = found.final_target
    return found.path, found.lineno
