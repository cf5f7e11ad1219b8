import griffe


def arguments(folder, name):
    function = griffe.load(name, search_paths=[folder], allow_inspection=False)
    return [
        {
            "name": parameter.name,
            "type": None if parameter.annotation is None else str(parameter.annotation),
            "default": None if parameter.default is None else str(parameter.default),
            "by_name": parameter.kind is griffe.ParameterKind.keyword_only,
        }
        for parameter in function.parameters
    ]
