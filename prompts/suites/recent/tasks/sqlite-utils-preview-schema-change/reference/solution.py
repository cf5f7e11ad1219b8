from sqlite_utils.migrations import dry_run


def preview(db, change):
    with dry_run(db):
        change(db)
        return db.schema
