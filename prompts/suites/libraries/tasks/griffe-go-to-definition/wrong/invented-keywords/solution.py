import griffe


def definition(folder, name):
    top, _, rest = name.partition(".")
    package = griffe.load(
        top,
        search_paths=[folder],
        allow_inspection=False,
        follow_imports=True,
        expand_wildcards=True,
    )
    try:
        found = package[rest]
    except KeyError:
        return None
    if found.is_alias:
        found = found.final_target
    return found.path, found.lineno
