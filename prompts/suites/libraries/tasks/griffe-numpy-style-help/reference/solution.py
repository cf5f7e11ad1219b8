import griffe


def outline(text):
    docstring = griffe.Docstring(text)
    arguments, errors = {}, []
    for section in docstring.parse("numpy", warnings=False):
        if section.kind is griffe.DocstringSectionKind.parameters:
            arguments.update({item.name: item.description.strip() for item in section.value})
        elif section.kind is griffe.DocstringSectionKind.raises:
            errors += [str(item.annotation) for item in section.value]
    return {"summary": docstring.lines[0], "arguments": arguments, "errors": errors}
