import ast

import griffe


class FlagBeta(griffe.Extension):
    def on_function(self, *, func, **kwargs):
        for decorator in func.decorators:
            if decorator.callable_path != "lab.marks.beta":
                continue
            given = {argument.name: argument.value for argument in decorator.value.arguments}
            note = f"Beta since {ast.literal_eval(str(given['since']))}."
            func.labels.add("beta")
            if func.docstring is None:
                func.docstring = griffe.Docstring(note, parent=func)
            else:
                func.docstring.value += f"\n\n{note}"
