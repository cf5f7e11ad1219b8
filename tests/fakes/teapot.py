"""A small unpublished library with docs, one page and one task for each of its functions."""

import yaml

TOPICS = {
    "boil_water": "Heat the water until it bubbles",
    "grind_beans": "Crush roasted coffee into powder",
    "steep_leaves": "Soak green tea for some minutes",
    "froth_milk": "Whip dairy into a soft foam",
    "slice_lemon": "Cut a citrus fruit into wedges",
    "stir_sugar": "Dissolve sweetener with a spoon",
    "rinse_cups": "Wash the dirty crockery clean",
    "chill_jug": "Cool a pitcher with ice cubes",
    "bake_scones": "Put pastry dough in the oven",
    "toast_bread": "Brown a loaf on both sides",
    "melt_butter": "Soften fat over gentle warmth",
    "fold_napkins": "Crease the linen into triangles",
}


def page(name, shown=None):
    example = f"from teapot import {shown or name}\n\nprint({shown or name}(2))"
    return f"# Guide\n\n{TOPICS[name]}. For that, call `{name}` once.\n\n```python\n{example}\n```\n"


def write_library(project, names=TOPICS, folder="teapot", version="2.0"):
    source = "".join(f"def {name}(amount):\n    return amount * 2\n\n\n" for name in names)
    build = '[build-system]\nrequires = ["flit_core"]\nbuild-backend = "flit_core.buildapi"\n'
    about = f'[project]\nname = "teapot"\nversion = "{version}"\ndescription = "Tea."\n'
    project.write(f"{folder}/pyproject.toml", build + about)
    project.write(f"{folder}/teapot/__init__.py", source)
    for number, name in enumerate(names):
        project.write(f"{folder}/docs/p{number}.md", page(name))


def write_study(project, names, **settings):
    """With a suite that is worded apart from the docs."""
    write_library(project)
    project.write("tea/suite.yaml", "libraries:\n  teapot: {requirements: [../teapot]}\n")
    for name in names:
        words = " ".join(reversed(TOPICS[name].lower().split()))
        task = {
            "file": "s.py",
            "prompt": f"Write `s.py`, about: {words}. Secret-wording.",
            "api": {"require": [f"teapot.{name}"]},
        }
        project.write(f"tea/tasks/{name.replace('_', '-')}/task.yaml", yaml.safe_dump(task))
    project.study(suite="./tea", docs="./teapot/docs", **settings)
