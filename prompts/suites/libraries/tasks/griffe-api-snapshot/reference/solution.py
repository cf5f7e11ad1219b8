import griffe


def freeze(folder, package):
    return griffe.load(package, search_paths=[folder], allow_inspection=False).as_json()


def thaw(text):
    return griffe.Module.from_json(text)
