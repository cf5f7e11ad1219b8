from sqlite_utils.migrations import MigrationsFile


def listed(path):
    file = MigrationsFile(path)
    return {name: file.migrations(name) for name in file.sets}
