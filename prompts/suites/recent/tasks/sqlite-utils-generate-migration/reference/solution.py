from sqlite_utils.migrations import MigrationsFile


def record(path, name, statements):
    file = MigrationsFile(path)
    name = file.add_migration(name, statements, deduplicate=True)
    file.write()
    return name
