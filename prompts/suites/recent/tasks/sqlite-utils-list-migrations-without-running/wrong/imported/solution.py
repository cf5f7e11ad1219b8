import runpy

from sqlite_utils import Database, Migrations


def listed(path):
    sets = [one for one in runpy.run_path(str(path)).values() if isinstance(one, Migrations)]
    return {one.name: [step.name for step in one.pending(Database(memory=True))] for one in sets}
