import json
import runpy
import shutil

import griffe

SOURCE = '''
class Kettle:
    def boil(self, litres: float = 1.5):
        """Boil some water."""
'''


def test_the_api_outlives_its_source(solution, script, tmp_path):
    (tmp_path / "kitchen").mkdir()
    (tmp_path / "kitchen/__init__.py").write_text("raise RuntimeError('the package was run')\n")
    (tmp_path / "kitchen/tools.py").write_text(SOURCE)
    text = solution.freeze(str(tmp_path), "kitchen")
    assert isinstance(text, str) and json.loads(text)
    shutil.rmtree(tmp_path / "kitchen")

    package = runpy.run_path(str(script))["thaw"](text)
    assert isinstance(package, griffe.Module)
    boil = package["tools.Kettle.boil"]
    assert boil.path == "kitchen.tools.Kettle.boil"
    assert boil.docstring.value == "Boil some water."
    assert str(boil.parameters["litres"].default) == "1.5"
