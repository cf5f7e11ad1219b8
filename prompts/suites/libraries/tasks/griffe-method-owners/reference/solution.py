import griffe


def owners(folder, name):
    cls = griffe.load(name, search_paths=[folder], allow_inspection=False)
    return {
        method: member.canonical_path.rpartition(".")[0]
        for method, member in cls.all_members.items()
        if member.is_function and not method.startswith("_")
    }
