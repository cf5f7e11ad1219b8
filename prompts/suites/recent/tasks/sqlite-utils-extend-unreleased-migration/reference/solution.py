from sqlite_utils.migrations import MigrationsFile


def extend(path, name, statements):
    file = MigrationsFile(path)
    file.append_to_last(statements, expected_name=name)
    file.write()
