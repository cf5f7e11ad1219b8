import griffe


def _walk(parent):
    for member in parent.members.values():
        if member.is_alias or member.name.startswith("_"):
            continue
        if (member.is_class or member.is_function) and member.docstring is None:
            yield member.path
        if member.is_module or member.is_class:
            yield from _walk(member)


def undocumented(folder, package):
    return sorted(_walk(griffe.GriffeLoader(search_paths=[folder]).load_module(package)))
