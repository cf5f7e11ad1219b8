from sqlite_utils.migrations import schema_migration_source


def first_step(db):
    return schema_migration_source(db)
