import griffe


def owners(folder, name):
    cls = griffe.load(name, search_paths=[folder], inherited_members=True)
    return {
        method: member.canonical_path.rpartition(".")[0]
        for method, member in cls.members.items()
        if member.is_function and not method.startswith("_")
    }
